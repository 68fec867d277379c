/** @type {import("./types.mjs").Platform} */
export const telegram = {
  name: "telegram",
  factory: "createTelegramAdapter",
  options: ({ token }) => ({ botToken: token, mode: "polling" }),
  // Early versions know only the second name.
  endpoint: (baseUrl) => ({ apiUrl: baseUrl, apiBaseUrl: baseUrl }),

  threadKind: "topic",
  maxLength: 4096,
  rawIsPlain: true,
  errorsCarryWait: true,
  // Versions without this method ignore `attachments`.
  takesAttachments: (adapter) => "sendAttachment" in adapter,
  // The poller moves its offset only once the handlers have returned.
  ackPolicy: "after-record",

  place: ({ id, threadId }) => ({ chatId: id, messageThreadId: threadId ? Number(threadId) : undefined }),
  targetOf: ({ chatId, messageThreadId }) => ({ id: chatId, threadId: messageThreadId?.toString() }),
  messageId: (chat, id) => `${chat}:${id}`,
  platformMessageId: (id) => id.slice(id.lastIndexOf(":") + 1),

  // Of an album, the result names only the last message.
  parts: ({ id, raw }) => [{ platformMessageId: telegram.platformMessageId(id), replyToId: replyOf(raw) }],
  mayFailHalfPosted: () => false,
};

/**
 * In a topic, Telegram shows a message that answers nothing as a reply to the topic's start.
 *
 * @param {{ reply_to_message?: { message_id: number }, is_topic_message?: boolean, message_thread_id?: number }} message
 */
function replyOf({ reply_to_message: answered, is_topic_message: inTopic, message_thread_id: topic }) {
  return inTopic && answered?.message_id === topic ? undefined : answered?.message_id.toString();
}
