/** @type {import("../types.mjs").Platform} */
export const nostr = {
  name: "nostr",
  endpoint: ({ relayUrl, privateKey }) => ({ relays: [relayUrl], privateKey }),
  settings: { dmPolicy: "open", allowFrom: ["*"] },
  readsChannelSettings: true,
  to: ({ id }) => id,
  threadKind: "nativeThread",
  startsToSend: true,
  hear: ({ SenderId }) => ({ chatId: SenderId }),
  notDriven: { "text.markdown": "the plugin takes Markdown out, since a direct message has no formatting" },
};
