/** @type {import("../types.mjs").Platform} */
export const nextcloudTalk = {
  name: "nextcloud-talk",
  endpoint: ({ baseUrl, token, apiUser, apiPassword }) => ({
    baseUrl,
    botSecret: token,
    apiUser,
    apiPassword,
    network: { dangerouslyAllowPrivateNetwork: true },
  }),
  webhook: (port, path) => ({ webhookHost: "127.0.0.1", webhookPort: port, webhookPath: path }),
  settings: { dmPolicy: "open", allowFrom: ["*"], groupPolicy: "open", rooms: { "*": { requireMention: false } } },
  to: ({ id }) => id,
  threadKind: "nativeThread",
  // Talk never pushes an event twice.
  ackPolicy: "immediate",
  hear: ({ To }) => ({ chatId: To.replace("nextcloud-talk:", "") }),
  notDriven: { "attachments.upload": "a Talk bot cannot send a file, so the plugin writes its address into the text" },
};
