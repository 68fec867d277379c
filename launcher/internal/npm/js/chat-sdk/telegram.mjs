/** @type {import("./types.mjs").Platform} */
export const telegram = {
  name: "telegram",
  factory: "createTelegramAdapter",
  options: ({ token }) => ({ botToken: token }),
  // Early versions know only the second name.
  endpoint: (baseUrl) => ({ apiUrl: baseUrl, apiBaseUrl: baseUrl }),

  threadKind: "topic",
  maxLength: 4096,
  errorsCarryWait: true,
  // Versions without this method ignore `attachments`.
  takesAttachments: (adapter) => "sendAttachment" in adapter,

  place: (chatId, topic) => ({ chatId, messageThreadId: topic ? Number(topic) : undefined }),
  threadOf: ({ messageThreadId }) => messageThreadId?.toString(),
  messageId: (chat, id) => `${chat}:${id}`,

  // Of an album, the result names only the last message.
  parts: ({ id, raw }) => [{ platformMessageId: id.slice(id.lastIndexOf(":") + 1), replyToId: replyOf(raw) }],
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
