import { readStatus, refused } from "../failure.mjs";

/** @type {import("../types.mjs").Platform} */
export const telegram = {
  name: "telegram",
  endpoint: ({ baseUrl, token }) => ({ apiRoot: baseUrl, botToken: token }),
  settings: { commands: { native: false }, dmPolicy: "open", allowFrom: ["*"], groupPolicy: "open", groups: { "*": { requireMention: false } } },
  to: ({ id }) => id,
  threadKind: "topic",
  voice: true,
  workers: /\/telegram-ingress-worker\.runtime\.js$/,
  // A 400 may also be a missing chat or right, and only its text says which.
  readError: ({ error_code: status, parameters }) => (status === 400 ? refused("unknown") : readStatus(status, parameters?.retry_after * 1000)),
  // OpenClaw counts a forum's main chat as topic 1.
  hear: ({ ChatId, MessageThreadId: topic }) => ({ chatId: ChatId, threadId: topic > 1 ? String(topic) : undefined }),
};
