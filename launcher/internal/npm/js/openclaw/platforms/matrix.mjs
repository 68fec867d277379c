import { readStatus } from "../failure.mjs";

/** @type {import("../types.mjs").Platform} */
export const matrix = {
  name: "matrix",
  endpoint: ({ baseUrl, token, userId, deviceId }) => ({
    homeserver: baseUrl,
    accessToken: token,
    userId,
    deviceId,
    network: { dangerouslyAllowPrivateNetwork: true },
  }),
  settings: { dm: { policy: "open", allowFrom: ["*"] }, groupPolicy: "open", groups: { "*": { requireMention: false } }, allowBots: true },
  to: ({ id }) => `room:${id}`,
  threadKind: "nativeThread",
  voice: true,
  // The transaction id comes from the queue id. The plugin and a homeserver keep it for a day.
  keyWindowMs: 23 * 60 * 60 * 1000,
  readError: ({ httpStatus, statusCode, data }) => readStatus(httpStatus ?? statusCode, data?.retry_after_ms),
  hear: (ctx) => ({ chatId: ctx.NativeChannelId, threadId: ctx.MessageThreadId }),
  notDriven: { "inbound.sender.isBot": "the plugin knows as bots only the other accounts of its own gateway" },
};
