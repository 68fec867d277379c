/** @type {import("../types.mjs").Platform} */
export const feishu = {
  name: "feishu",
  // The plugin takes only an HTTPS domain, so it comes through conform's proxy.
  endpoint: ({ appId, token }) => ({ appId, appSecret: token, domain: "feishu", connectionMode: "websocket" }),
  settings: { dmPolicy: "open", allowFrom: ["*"], groupPolicy: "open", requireMention: false, typingIndicator: false, groupSessionScope: "group_topic" },
  to: ({ id }) => `chat:${id}`,
  threadKind: "topic",
  hear: (context) => ({ chatId: context.NativeChannelId, threadId: context.MessageThreadId }),
};
