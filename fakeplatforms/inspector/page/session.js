/** @import { Excerpt, Handover, Message, Platform, Request } from "./api.js" */

/** How many messages of a chat, and rows of traffic, the page keeps. */
const kept = 200;

/** What the page knows of one platform, from when it was chosen or reset. */
export class Session {
  /** @type {Map<string, Map<string, Message>>} by chat and id, oldest first */
  messages = new Map();
  /** @type {(Request | Handover)[]} */
  traffic = [];
  /** @type {Request[]} kept apart, so that they push out nothing else */
  polls = [];
  next = 0;
  thread = "";
  /** @type {Message | undefined} */
  answering;

  /** @param {Platform} platform */
  constructor(platform) {
    this.platform = platform;
    this.path = `/${encodeURIComponent(platform.platform)}`;
    this.chat = platform.chats[0];
  }

  /** @param {Excerpt} excerpt */
  take({ messages, requests, handovers, next }) {
    for (const message of messages) {
      const chat = this.messages.get(message.chat) ?? new Map();
      const known = chat.get(message.id);
      // A change to a message that is no longer kept must not pass for a new one.
      if (!known && (message.edited || message.deleted)) continue;
      this.messages.set(message.chat, chat.set(message.id, { ...message, at: known?.at ?? message.at }));
      if (chat.size > kept) chat.delete(chat.keys().next().value);
    }
    const isPoll = (/** @type {Request} */ r) => r.effect === "receive" && !r.fault && !r.error;
    this.polls = latest([...this.polls, ...requests.filter(isPoll)]);
    this.traffic = latest([...this.traffic, ...requests.filter((r) => !isPoll(r)), ...handovers]);
    this.next = next;
  }

  /** @param {string} chat */
  messagesOf(chat) {
    return [...(this.messages.get(chat)?.values() ?? [])];
  }

  /** @param {string} id of the user or a bot */
  nameOf(id) {
    const place = this.platform.bots.findIndex((bot) => bot.id === id);
    return place < 0 ? "User" : place === 0 ? "Bot" : `Bot ${place + 1}`;
  }

  /** @param {string} id of a chat */
  titleOf(id) {
    const kind = this.platform.chats.find((chat) => chat.id === id)?.kind;
    if (!kind) return id;
    const place = this.platform.chats.filter((chat) => chat.kind === kind).findIndex((chat) => chat.id === id);
    return kind[0].toUpperCase() + kind.slice(1) + (place > 0 ? ` ${place + 1}` : "");
  }
}

/**
 * @template {{seq: number}} Entry
 * @param {Entry[]} entries
 */
export const latest = (entries) => entries.toSorted((a, b) => a.seq - b.seq).slice(-kept);
