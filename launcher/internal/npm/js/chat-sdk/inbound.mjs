// Passes on what a Chat hands to its handlers.

/** @import { Inbound } from "../protocol/index.mjs" */
/** @import { Adapter, Kit, Platform, Received } from "./types.mjs" */

import { inbound } from "../protocol/index.mjs";
import { serveWebhook } from "./webhook.mjs";

/**
 * @param {Kit} kit
 * @param {Adapter} adapter
 * @param {string} accountId
 */
export async function listen({ Chat, createMemoryState, platform }, adapter, accountId) {
  const chat = new Chat({
    userName: "bot",
    adapters: { [platform.name]: adapter },
    state: createMemoryState(),
    // By default a Chat drops a message while its thread's handler is busy.
    concurrency: "concurrent",
    logger: "warn",
  });
  const closing = new AbortController();

  /** @param {boolean} updated */
  const handler = (updated) => (/** @type {unknown} */ _thread, /** @type {Received} */ message) =>
    inbound({ accountId, ...eventOf(message, updated, platform, adapter) }, { signal: closing.signal });
  chat.onDirectMessage?.(handler(false));
  chat.onNewMention(handler(false));
  chat.onNewMessage(/^/, handler(false));
  chat.onMessageUpdated?.(handler(true));

  await chat.initialize();
  const webhook = platform.pushes ? await serveWebhook(chat.webhooks[platform.name]) : undefined;
  await platform.connect?.(adapter, closing.signal, webhook?.url);
  return {
    webhookUrl: platform.connect || !webhook ? undefined : (platform.advertise?.(adapter, webhook.url) ?? webhook.url),
    async stop() {
      closing.abort();
      webhook?.close();
      await chat.shutdown();
    },
  };
}

/**
 * @param {Received} received
 * @param {boolean} updated
 * @param {Platform} platform
 * @param {Adapter} adapter
 * @returns {Omit<Inbound, "accountId">}
 */
function eventOf(received, updated, platform, adapter) {
  const { author } = received;
  const id = platform.platformMessageId(received.id);
  const place = platform.targetOf(adapter.decodeThreadId(received.threadId));
  // Chat SDK files a message that is in no thread under the thread that it would start.
  const threadId = place.threadId === id ? undefined : place.threadId;
  return {
    class: updated || received.metadata.edited ? "edit" : "message",
    mentioned: received.isMention,
    message: {
      id,
      target: { ...place, threadId, kind: adapter.isDM?.(received.threadId) ? "direct" : threadId ? "thread" : "group" },
      sender: { id: author.userId, name: author.fullName, isBot: author.isBot === true, isSelf: author.isMe },
      payloads: [{ text: received.text }],
    },
  };
}
