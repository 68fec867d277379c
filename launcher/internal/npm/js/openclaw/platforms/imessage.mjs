/** @type {import("../types.mjs").Platform} */
export const imessage = {
  name: "imessage",
  endpoint: ({ cliPath, dbPath }) => ({ cliPath, dbPath }),
  settings: { dmPolicy: "open", allowFrom: ["*"], groupPolicy: "open", groups: { "*": { requireMention: false } } },
  to: ({ id }) => `chat_id:${id}`,
  threadKind: "nativeThread",
  hear: (context) => ({ chatId: String(context.ChatId) }),
  notDriven: {
    "text.markdown": "the plugin gives its formatting in a field that imsg 0.9.0 ignores",
    "attachments.upload": "the plugin sends a file with imsg send-attachment, and the fake has only imsg rpc",
    "inbound.sender.isBot": "iMessage does not mark bots",
  },
};
