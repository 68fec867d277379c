/** @type {import("../types.mjs").Platform} */
export const qqbot = {
  name: "qqbot",
  // The plugin has no setting for a host, so it comes through conform's proxy.
  endpoint: ({ appId, token }) => ({ appId, clientSecret: token }),
  settings: { dmPolicy: "open", allowFrom: ["*"], groupPolicy: "open" },
  to: ({ kind, id }) => `qqbot:${kind === "direct" ? "c2c" : "group"}:${id}`,
  threadKind: "nativeThread",
  hear: ({ To }) => ({ chatId: To.split(":").at(-1) }),
  notDriven: { receive: "the plugin hands a message over through an older interface of the gateway, which the bridge lacks" },
};
