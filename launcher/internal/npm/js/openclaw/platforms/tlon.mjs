/** @type {import("../types.mjs").Platform} */
export const tlon = {
  name: "tlon",
  endpoint: ({ baseUrl, token, ship }) => ({ url: baseUrl, code: token, ship, network: { dangerouslyAllowPrivateNetwork: true } }),
  settings: {},
  to: ({ id }) => id,
  threadKind: "nativeThread",
  repliesToRoot: true,
  hear: ({ From }) => ({ chatId: From.replace(/^tlon:(group:)?/, "") }),
  notDriven: {
    receive: "the plugin hears only ships that are listed by name, and in a channel only what mentions it",
    "attachments.upload": "the plugin uploads to S3 or to Tlon's own hosting, which are not simulated",
  },
};
