/** @type {import("../types.mjs").Platform} */
export const signal = {
  name: "signal",
  endpoint: ({ baseUrl, account }) => ({ account, transport: { kind: "external-native", url: baseUrl } }),
  settings: { dmPolicy: "open", allowFrom: ["*"], groupPolicy: "open", groups: { "*": { requireMention: false } } },
  to: ({ kind, id }) => (kind === "direct" ? id : `group:${id}`),
  threadKind: "nativeThread",
  ackPolicy: "immediate",
  hear: ({ From }) => ({ chatId: From.replace(/^(group|signal):/, "") }),
  notDriven: {
    "threads.reply": "the plugin quotes only a message that it has itself received, since it must know the author",
    "inbound.sender.isBot": "Signal does not mark bots",
  },
};
