/** @type {import("../types.mjs").Platform} */
export const synologyChat = {
  name: "synology-chat",
  endpoint: ({ token, incomingUrl }) => ({ token, incomingUrl }),
  route: (webhookPath) => ({ webhookPath }),
  settings: { dmPolicy: "open", allowedUserIds: ["*"] },
  to: ({ id }) => id,
  threadKind: "nativeThread",
  // Chat never pushes an event twice.
  ackPolicy: "immediate",
  hear: ({ To }) => ({ chatId: To.replace("synology-chat:", "") }),
  notDriven: {
    "attachments.upload": "the plugin hosts each file itself, at a public HTTPS address",
    "attachments.remoteUrl": "the plugin hosts each file itself, at a public HTTPS address",
  },
};
