import { createHash } from "node:crypto";

import { openSyncKeyedStore } from "../stores/keyed.mjs";

/** @type {import("../types.mjs").Platform} */
export const zaloPersonal = {
  name: "zalouser",
  simulatedAs: "zalo-personal",
  // The plugin has no setting for its host, so it goes through the proxy.
  endpoint: () => ({}),

  logIn({ token, imei, userAgent }, profile) {
    const cookie = [{ name: "zpw_sek", value: token, domain: "chat.zalo.me", path: "/" }];
    const key = `profile:${createHash("sha256").update(profile).digest("hex")}`;
    openSyncKeyedStore({ namespace: "credentials" }).register(key, { profile, imei, cookie, userAgent, createdAt: new Date().toISOString() });
  },

  settings: { dmPolicy: "open", allowFrom: ["*"], groupPolicy: "open", groups: { "*": { requireMention: false } } },
  to: ({ kind, id }) => `${kind === "direct" ? "user" : "group"}:${id}`,
  threadKind: "nativeThread",
  // The socket takes no acknowledgement.
  ackPolicy: "immediate",
  // The full id also has the sender's clock in it.
  hear: ({ To, MessageSid }) => ({ chatId: To.split(":").at(-1), messageId: MessageSid }),
  notDriven: { "inbound.sender.isBot": "no message shows that a bot wrote it, and the plugin takes no list of bots" },
};
