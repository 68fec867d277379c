import { readStatus, refused } from "../failure.mjs";

/** @type {Record<string, import("../../protocol/index.mjs").FailureKind>} */
const refusals = {
  invalid_auth: "auth",
  token_revoked: "auth",
  missing_scope: "permission",
  not_in_channel: "permission",
  channel_not_found: "not_found",
  message_not_found: "not_found",
  invalid_blocks: "invalid_payload",
  msg_too_long: "invalid_payload",
};

/** @type {import("../types.mjs").Platform} */
export const slack = {
  name: "slack",
  endpoint: ({ token, appToken }) => ({ botToken: token, appToken, mode: "socket" }),
  environment: ({ baseUrl }) => ({ SLACK_API_URL: `${baseUrl}/api/` }),
  settings: { dmPolicy: "open", allowFrom: ["*"], groupPolicy: "open", requireMention: false, allowBots: true },
  to: ({ id }) => `channel:${id}`,
  threadKind: "nativeThread",

  readError({ data, retryAfter, statusCode }) {
    if (typeof retryAfter === "number") return refused("rate_limit", retryAfter * 1000);
    return Object.hasOwn(refusals, data?.error) ? refused(refusals[data.error]) : readStatus(statusCode);
  },

  hear: (ctx) => ({ chatId: ctx.NativeChannelId, threadId: ctx.MessageThreadId }),
  notDriven: { "inbound.sender.isBot": "the plugin passes a bot's message on only from a room that has one of the account's named owners" },
};
