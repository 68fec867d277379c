/** @type {import("../types.mjs").Platform} */
export const zalo = {
  name: "zalo",
  endpoint: ({ token }) => ({ botToken: token }),
  environment: ({ baseUrl }) => ({ ZALO_API_URL: baseUrl }),
  settings: { dmPolicy: "open", allowFrom: ["*"], groupPolicy: "open" },
  to: ({ id }) => id,
  threadKind: "nativeThread",
  // A poll consumes its update.
  ackPolicy: "immediate",
  hear: ({ To }) => ({ chatId: To.replace("zalo:", "") }),
  notDriven: {
    "attachments.upload": "Zalo takes a photo only from a public address",
    "text.markdown": "the plugin sends Markdown as typed",
    "inbound.mentioned": "the plugin does not pass a mention on, since in a group Zalo gives a bot nothing else",
  },
};
