import { readStatus } from "../failure.mjs";

/** @type {import("../types.mjs").Platform} */
export const discord = {
  name: "discord",
  endpoint: ({ token }) => ({ token, voice: { enabled: false } }),
  environment: ({ baseUrl }) => ({ DISCORD_API_URL: `${baseUrl}/api/v10` }),
  settings: { dmPolicy: "open", allowFrom: ["*"], groupPolicy: "open" },
  // A thread is a channel of its own.
  to: ({ id, threadId }) => `channel:${threadId || id}`,
  threadKind: "nativeThread",
  readError: ({ status, retryAfter }) => readStatus(status, retryAfter * 1000),
  notDriven: { "attachments.voice": "the plugin converts a voice message with ffmpeg, which conform does not bring" },
};
