// Stands in for the part of OpenClaw that takes a turn from a plugin and runs an agent on it.
// Here the turn goes to conform.

import { inbound } from "../../protocol/index.mjs";
import { scope } from "../scope.mjs";

/** @typedef {{ onAdopted: () => unknown }} Adoption */
/** @typedef {{ ctxPayload: import("../types.mjs").InboundContext, turnAdoptionLifecycle?: Adoption } & Record<string, any>} Turn */

/** @param {Turn} turn */
export function assembleResolvedChannelTurn(turn) {
  return { ...turn, routeSessionKey: turn.route?.sessionKey ?? turn.routeSessionKey };
}

/** @param {Turn} turn */
export async function dispatchAssembledChannelTurn({ ctxPayload, admission = { kind: "dispatch" }, ...turn }) {
  await inbound(eventOf(ctxPayload));
  // Until its turn is adopted, the plugin keeps the event in its queue.
  await (turn.turnAdoptionLifecycle ?? turn.replyOptions?.turnAdoptionLifecycle)?.onAdopted();
  // The answer is conform's to send. A plugin that saw none would apologize for that.
  const dispatchResult = { queuedFinal: false, counts: { tool: 0, block: 0, final: 0 }, observedReplyDelivery: true };
  return { admission, dispatched: true, ctxPayload, routeSessionKey: turn.routeSessionKey, dispatchResult };
}

/** @param {Turn} turn */
export function dispatchRoutedChannelTurn(turn) {
  return dispatchAssembledChannelTurn(assembleResolvedChannelTurn(turn));
}

/**
 * @param {import("../types.mjs").InboundContext} context
 * @returns {import("../../protocol/index.mjs").Inbound}
 */
function eventOf(context) {
  const { chatId = "", threadId, messageId } = scope.getStore()?.platform.hear(context) ?? {};
  return {
    accountId: context.AccountId,
    // WasMentioned also holds for whatever follows the bot's own message in a thread.
    mentioned: context.ChatType === "direct" || (context.ExplicitlyMentionedBot ?? context.WasMentioned),
    message: {
      id: String(messageId ?? context.MessageSidFull ?? context.MessageSid),
      target: { kind: threadId ? "thread" : context.ChatType, id: chatId, threadId },
      sender: { id: String(context.SenderId), name: context.SenderName, isBot: context.SenderIsBot },
      relation: context.ReplyToId ? { kind: "reply", replyToId: context.ReplyToId } : undefined,
      payloads: [{ text: context.RawBody }],
      timestamp: context.Timestamp,
    },
  };
}
