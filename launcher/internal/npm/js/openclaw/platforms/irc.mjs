/** @type {import("../types.mjs").Platform} */
export const irc = {
  name: "irc",
  endpoint: ({ host, port, nick, token, channels }) => ({ host, port: Number(port), tls: false, nick, password: token, channels: channels ? channels.split(",") : [] }),
  settings: { dmPolicy: "open", allowFrom: ["*"], groupPolicy: "open", groups: { "*": { requireMention: false } } },
  to: ({ id }) => id,
  threadKind: "nativeThread",
  ackPolicy: "immediate",
  hear: ({ OriginatingTo }) => ({ chatId: OriginatingTo.replace(/^(channel|irc):/, "") }),
  notDriven: {
    "text.markdown": "the plugin takes Markdown out",
    "threads.reply": "the plugin speaks classic IRC, and writes a reply's target into the text",
    "inbound.sender.id": "the plugin names a sender by nick, user and host together",
    "inbound.sender.isBot": "classic IRC does not mark bots",
  },
};
