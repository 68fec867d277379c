/** @type {import("../types.mjs").Platform} */
export const qqbot = {
  name: "qqbot",
  // The plugin has no setting for a host, so it comes through conform's proxy.
  endpoint: ({ appId, token }) => ({ appId, clientSecret: token }),
  settings: { dmPolicy: "open", allowFrom: ["*"], groupPolicy: "open" },
  to: ({ kind, id }) => `qqbot:${kind === "direct" ? "c2c" : "group"}:${id}`,
  threadKind: "nativeThread",
  // QQ's socket takes no acknowledgement.
  ackPolicy: "immediate",
  hear: ({ To }) => ({ chatId: To.split(":").at(-1) }),
};
