import { readStatus } from "../failure.mjs";

/** @type {import("../types.mjs").Platform} */
export const discord = {
  name: "discord",
  endpoint: ({ token }) => ({ token, voice: { enabled: false } }),
  environment: ({ baseUrl }) => ({ DISCORD_API_URL: `${baseUrl}/api/v10` }),
  settings: { dmPolicy: "open", allowFrom: ["*"], groupPolicy: "open", guilds: { "*": { requireMention: false } }, allowBots: true, commands: { native: false } },
  // A thread is a channel of its own.
  to: ({ id, threadId }) => `channel:${threadId || id}`,
  threadKind: "nativeThread",
  readError: ({ status, retryAfter }) => readStatus(status, retryAfter * 1000),
  // Discord takes no acknowledgement, so the plugin promises nothing of what it has not yet queued.
  ackPolicy: "immediate",
  staggeredBy: "GatewayIdentifyLimiter",
  hear: (context) => ({ chatId: context.NativeChannelId, threadId: context.MessageThreadId }),
  notDriven: { "attachments.voice": "the plugin converts a voice message with ffmpeg, which conform does not bring" },
};
