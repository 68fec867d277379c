/** @type {import("../types.mjs").Platform} */
export const mattermost = {
  name: "mattermost",
  endpoint: ({ baseUrl, token }) => ({ baseUrl, botToken: token, network: { dangerouslyAllowPrivateNetwork: true } }),
  settings: { dmPolicy: "open", allowFrom: ["*"], groupPolicy: "open", requireMention: false, commands: { native: false } },
  to: ({ id }) => `channel:${id}`,
  threadKind: "nativeThread",
  resolvesReplies: true,
  // Mattermost takes no acknowledgement, so the plugin promises nothing of what it has not yet queued.
  ackPolicy: "immediate",
  hear: (context) => ({ chatId: context.NativeChannelId, threadId: context.MessageThreadId }),
  notDriven: { "inbound.sender.isBot": "the plugin does not tell the gateway whether a bot wrote a post" },
};
