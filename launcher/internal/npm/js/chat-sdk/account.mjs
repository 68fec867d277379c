// The outbound side of one adapter: each payload becomes one call.

/** @import { Connection, Message, Part, Payload, Target } from "../protocol/index.mjs" */
/** @import { Kit, Postable, Posted } from "./types.mjs" */

import { Failure } from "../protocol/index.mjs";
import { failureOf, refusal } from "./failure.mjs";
import { literal, postableOf } from "./postable.mjs";

export class Account {
  #kit;
  #platform;
  #connection;

  /**
   * @param {Kit} kit
   * @param {Connection} connection
   * @param {object} config
   */
  constructor(kit, connection, config) {
    const { platform } = kit;
    this.#kit = kit;
    this.#platform = platform;
    this.#connection = connection;
    this.adapter = kit.createAdapter({ ...platform.options(connection), ...config, ...platform.endpoint(connection.baseUrl) });
  }

  /**
   * @param {Message} message
   * @param {Payload} payload
   */
  async post({ target, relation }, payload) {
    const { adapter } = this;
    const threadId = this.#threadId(target, relation?.threadId);
    const postable = await postableOf(payload, this.#platform, adapter);
    const post = () =>
      relation?.replyToId && adapter.reply
        ? adapter.reply(threadId, this.#platform.messageId(target.id, relation.replyToId), postable)
        : adapter.postMessage(threadId, postable);
    return this.#partsOf(await this.#attempt(post, this.#platform.mayFailHalfPosted(postable)), postable);
  }

  /**
   * @param {Target} target
   * @param {Part} part
   * @param {Payload} payload
   */
  async edit(target, part, payload) {
    const [threadId, messageId] = this.#locate(target, part);
    if (payload.attachments?.length) throw refusal("Chat SDK cannot add a file by an edit");
    const postable = await postableOf(payload, this.#platform, this.adapter);
    return this.#partsOf(await this.#attempt(() => this.adapter.editMessage(threadId, messageId, postable)), postable);
  }

  /**
   * @param {Target} target
   * @param {Part} part
   */
  async delete(target, part) {
    const [threadId, messageId] = this.#locate(target, part);
    await this.#attempt(() => this.adapter.deleteMessage(threadId, messageId));
  }

  /**
   * Streams each payload that a stream can hold, and posts the others.
   *
   * @param {Message} message
   */
  async stream(message) {
    /** @type {Part[]} */
    const parts = [];
    try {
      for (const payload of message.payloads ?? []) {
        parts.push(...((await this.#streamText(message, payload)) ?? (await this.post(message, payload))));
      }
    } catch (error) {
      throw error instanceof Failure ? new Failure(error.message, { ...error.data, parts: numbered(parts) }) : error;
    }
    return numbered(parts);
  }

  /**
   * Gives nothing if the adapter declines the target, or the payload is more than text.
   *
   * @param {Message} message
   * @param {Payload} payload
   */
  async #streamText({ target, relation, sender }, { text, format, card, attachments }) {
    const { adapter } = this;
    if (!text || card || attachments?.length || (relation?.replyToId && adapter.reply)) return undefined;
    const markdown = format === "markdown" ? text : this.#kit.stringifyMarkdown(literal(text));
    const threadId = this.#threadId(target, relation?.threadId);
    const recipient = { recipientUserId: sender?.id, recipientTeamId: this.#connection.teamId };
    // The error does not say how much of the stream shows.
    const posted = await this.#attempt(async () => adapter.stream?.(threadId, linesOf(markdown), recipient), true);
    return posted ? this.#partsOf(posted, { markdown }) : undefined;
  }

  /**
   * @param {Target} target
   * @param {string} [thread] applies where the target names none
   */
  #threadId(target, thread) {
    return this.adapter.encodeThreadId(this.#platform.place({ ...target, threadId: target.threadId || thread }, this.#connection));
  }

  /**
   * @param {Target} target
   * @param {Part} part
   */
  #locate(target, { threadId, platformMessageId }) {
    if (!platformMessageId) throw refusal("the part has no message id");
    return [this.#threadId(target, threadId), this.#platform.messageId(target.id, platformMessageId)];
  }

  /**
   * @param {Posted} posted
   * @param {Postable} postable
   */
  #partsOf(posted, postable) {
    const { threadId } = this.#platform.targetOf(this.adapter.decodeThreadId(posted.threadId));
    return numbered(this.#platform.parts(posted, postable).map((part) => ({ ...part, threadId })));
  }

  /**
   * @template T
   * @param {() => Promise<T>} call
   */
  async #attempt(call, mayFailHalfPosted = false) {
    try {
      return await call();
    } catch (error) {
      throw failureOf(error, this.#platform, mayFailHalfPosted);
    }
  }
}

/** @param {Part[]} parts */
function numbered(parts) {
  return parts.map((part, index) => ({ ...part, index }));
}

/** @param {string} text */
async function* linesOf(text) {
  yield* text.split(/(?<=\n)/);
}
