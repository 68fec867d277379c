/** @type {import("../types.mjs").Platform} */
export const twitch = {
  name: "twitch",
  // The plugin has no setting for a host, so it comes through conform's proxy. An account needs one channel.
  endpoint: ({ nick, token, clientId, channels }) => ({ username: nick, accessToken: token, clientId, channel: channels || nick }),
  settings: { requireMention: false, allowedRoles: ["all"] },
  to: ({ id }) => id,
  threadKind: "nativeThread",
  startsToSend: true,
  ackPolicy: "immediate",
  hear: ({ To }) => ({ chatId: To.replace(/^twitch:channel:#?/, "") }),
  notDriven: {
    "text.markdown": "the plugin takes Markdown out, since Twitch has no formatting",
    "inbound.sender.isBot": "Twitch does not mark bots",
    "inbound.mentioned": "the plugin drops or keeps a message by its mention, and does not pass that on",
  },
};
