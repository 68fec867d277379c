// Takes the place of the agent: a turn that the plugin dispatches goes to conform.

/** @import { InboundContext, Platform } from "./types.mjs" */

import { inbound } from "../protocol/index.mjs";

/**
 * Gives the runtime's dispatchReplyFromConfig.
 *
 * @param {Platform} platform
 */
export function dispatchToConform(platform) {
  /** @param {{ ctx: InboundContext, replyOptions?: any }} turn */
  return async ({ ctx, replyOptions }) => {
    await inbound(eventOf(platform, ctx));
    // Until its turn is adopted, the plugin keeps the event in its queue.
    await replyOptions?.turnAdoptionLifecycle?.onAdopted();
    return { queuedFinal: false, counts: { tool: 0, block: 0, final: 0 }, observedReplyDelivery: true };
  };
}

/**
 * Has a turn use the runtime's dispatcher even where the plugin does not pass that on.
 *
 * @param {any} runtime
 */
export function routeTurns(runtime) {
  const { inbound: turns, reply } = runtime.channel;
  const { run } = turns;
  turns.run = (/** @type {any} */ { adapter, ...params }) => {
    const resolveTurn = async (/** @type {unknown[]} */ ...args) => ({
      ...(await adapter.resolveTurn(...args)),
      dispatchReplyFromConfig: reply.dispatchReplyFromConfig,
    });
    return run({ ...params, adapter: { ...adapter, resolveTurn } });
  };
  return runtime;
}

/**
 * @param {Platform} platform
 * @param {InboundContext} ctx
 * @returns {import("../protocol/index.mjs").Inbound}
 */
function eventOf(platform, ctx) {
  const { chatId = "", threadId } = platform.hear?.(ctx) ?? {};
  return {
    accountId: ctx.AccountId,
    mentioned: ctx.WasMentioned,
    message: {
      id: String(ctx.MessageSid),
      target: { kind: threadId ? "thread" : ctx.ChatType, id: chatId, threadId },
      sender: { id: String(ctx.SenderId), name: ctx.SenderName, isBot: ctx.SenderIsBot },
      relation: ctx.ReplyToId && { kind: "reply", replyToId: ctx.ReplyToId },
      payloads: [{ text: ctx.RawBody }],
      timestamp: ctx.Timestamp,
    },
  };
}
