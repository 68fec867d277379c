// Turns each call of the protocol into one call of a Chat SDK adapter. It only
// translates: whatever retries, splits or escapes is the adapter's own doing.

/** @import { Connection, Message, Part, Target, Unit } from "../protocol/index.mjs" */
/** @import { Adapter, Platform, Postable, Posted } from "./types.mjs" */

import { failureOf, refusal } from "./failure.mjs";
import { postableOf } from "./postable.mjs";

/** A constructor opens no socket, so any values will do to see what an adapter offers. */
const placeholder = { baseUrl: "http://127.0.0.1", token: "unused", signingSecret: "unused" };

/**
 * @param {{ name: string, version: string }} identity
 * @param {Platform} platform
 * @param {(options: object) => Adapter} createAdapter
 * @returns {import("../protocol/index.mjs").Methods}
 */
export function bridge(identity, platform, createAdapter) {
  /** @type {Map<string, Adapter>} */
  const accounts = new Map();
  const capabilities = capabilitiesOf(platform, create(placeholder, {}));

  /**
   * The adapter's initialize is left out: it starts the inbound side, and a send
   * reads nothing from it but names that inbound messages would have supplied.
   *
   * @param {Connection} connection
   * @param {object} config
   */
  function create(connection, config) {
    return createAdapter({ ...platform.options(connection), ...config, ...platform.endpoint(connection.baseUrl) });
  }

  /**
   * @param {string} accountId
   * @param {Target} target
   * @param {string} [thread] applies where the target names none
   */
  function locate(accountId, target, thread) {
    const adapter = accounts.get(accountId);
    if (!adapter) throw new Error(`account ${accountId} is not open`);
    return { adapter, threadId: adapter.encodeThreadId(platform.place(target.id, target.threadId || thread)) };
  }

  /**
   * @param {Target} target
   * @param {Part} part
   */
  function messageIdOf(target, { platformMessageId }) {
    if (!platformMessageId) throw refusal("the part has no message id");
    return platform.messageId(target.id, platformMessageId);
  }

  /**
   * @param {Adapter} adapter
   * @param {Posted} posted
   * @param {Postable} postable
   */
  function resultOf(adapter, posted, postable) {
    const threadId = platform.threadOf(adapter.decodeThreadId(posted.threadId));
    return { parts: platform.parts(posted, postable).map((part, index) => ({ ...part, index, threadId })) };
  }

  /**
   * @template T
   * @param {() => Promise<T>} call
   */
  async function attempt(call, mayFailHalfPosted = false) {
    try {
      return await call();
    } catch (error) {
      throw failureOf(error, platform, mayFailHalfPosted);
    }
  }

  return {
    initialize: () => ({ ...identity, platform: platform.name, capabilities, maxAccounts: 0 }),

    /** @param {{ accountId: string, connection: Connection, config: object }} params */
    open({ accountId, connection, config }) {
      accounts.set(accountId, create(connection, config));
    },

    /** @param {{ accountId: string }} params */
    close({ accountId }) {
      accounts.delete(accountId);
    },

    /** @param {{ accountId: string, message: Message, unit: Unit }} params */
    async send({ accountId, message: { target, relation }, unit }) {
      const { adapter, threadId } = locate(accountId, target, relation?.threadId);
      const postable = await postableOf(unit.payload, platform.takesAttachments(adapter));
      const post = () =>
        relation?.replyToId && adapter.reply
          ? adapter.reply(threadId, platform.messageId(target.id, relation.replyToId), postable)
          : adapter.postMessage(threadId, postable);
      return resultOf(adapter, await attempt(post, platform.mayFailHalfPosted(postable)), postable);
    },

    /** @param {{ accountId: string, message: Message, part: Part, unit: Unit }} params */
    async edit({ accountId, message: { target }, part, unit }) {
      const { adapter, threadId } = locate(accountId, target, part.threadId);
      const messageId = messageIdOf(target, part);
      if (unit.payload.attachments?.length) throw refusal("Chat SDK cannot add a file by an edit");
      const postable = await postableOf(unit.payload, false);
      return resultOf(adapter, await attempt(() => adapter.editMessage(threadId, messageId, postable)), postable);
    },

    /** @param {{ accountId: string, target: Target, part: Part }} params */
    async delete({ accountId, target, part }) {
      const { adapter, threadId } = locate(accountId, target, part.threadId);
      const messageId = messageIdOf(target, part);
      await attempt(() => adapter.deleteMessage(threadId, messageId));
    },
  };
}

/**
 * @param {Platform} platform
 * @param {Adapter} adapter
 */
function capabilitiesOf(platform, adapter) {
  return {
    text: { markdown: true, maxLength: platform.maxLength },
    attachments: { upload: true, remoteUrl: platform.takesAttachments(adapter) },
    cards: true,
    threads: { reply: Boolean(adapter.reply), [platform.threadKind]: true },
    live: { edit: true, delete: true },
    delivery: { retryAfter: platform.errorsCarryWait },
  };
}
