// Turns a unit into one call of the plugin. Whatever retries or splits inside it is the plugin's doing.

/** @import { Deliver, Hook, Part, Reconcile, Reconciled, Send } from "../protocol/index.mjs" */
/** @import { Host, Piece, SendResult } from "./types.mjs" */

import { dirname } from "node:path";

import { addressOf } from "./address.mjs";
import { failureOf } from "./failure.mjs";
import { render } from "./render.mjs";
import { tableNamed } from "./stores/table.mjs";

const olderPath = { text: "sendText", media: "sendMedia", payload: "sendPayload" };
/** @type {unknown[]} */
const partKinds = ["text", "media", "voice", "card", "preview"];

/**
 * @param {Host} host
 * @param {Send} params
 */
export async function send(host, params) {
  const { message, outbound } = host.plugin;
  const context = durableContextOf(host, params);
  const { beforeSendAttempt, afterSendFailure } = message?.send?.lifecycle ?? {};
  const call = message?.send?.[context.kind] ?? outbound[olderPath[context.kind]];
  return collect(host, async (onDeliveryResult) => {
    let attemptToken;
    try {
      attemptToken = await beforeSendAttempt?.(context);
      const result = await call({ ...context, onDeliveryResult });
      keepForHooks(host, params, { result, attemptToken });
      return result;
    } catch (error) {
      await Promise.allSettled([(async () => afterSendFailure?.({ ...context, error, attemptToken }))()]);
      throw error;
    }
  });
}

/**
 * Sends a whole message by the plugin's `outbound`, with no queue id and no hooks.
 *
 * @param {Host} host
 * @param {Deliver} params
 */
export async function deliver(host, { accountId, message }) {
  const units = await render(host, accountId, message);
  return collect(host, async (onDeliveryResult) => {
    for (const { payload: piece } of units) {
      const context = { ...addressOf(host, accountId, message), ...contentOf(piece), onDeliveryResult };
      onDeliveryResult(await host.plugin.outbound[olderPath[piece.kind]](context));
    }
  });
}

/**
 * @param {Host} host
 * @param {Reconcile} params
 * @returns {Promise<Reconciled>}
 */
export async function reconcile(host, params) {
  const { accountId, message, unit, since, attempt } = params;
  const queueId = durableContextOf(host, params).deliveryQueueId;
  if (!queueId || !canReconcile(host, unit.payload)) return { status: "unresolved" };
  const address = addressOf(host, accountId, message);
  const query = { ...address, queueId, enqueuedAt: since, platformSendStartedAt: since, retryCount: attempt - 1, payloads: [unit.payload.payload] };
  let found;
  try {
    found = await host.plugin.message.durableFinal.reconcileUnknownSend(query);
  } catch (error) {
    throw failureOf(error, host.platform);
  }
  if (found?.status !== "sent") return { status: found?.status ?? "unresolved" };
  keepForHooks(host, params, { result: found });
  return { status: "sent", parts: partsOf([found]) };
}

/**
 * OpenClaw calls a hook for each send, and the protocol once for all of a message's.
 *
 * @param {Host} host
 * @param {"afterSendSuccess" | "afterCommit"} name
 * @param {Hook} params
 */
export async function runHook(host, name, { accountId, message }) {
  for (const { result, attemptToken, ...sent } of tableNamed(`sends of ${message.id}`).all()) {
    const context = durableContextOf(host, { accountId, message, ...sent });
    await host.plugin.message.send.lifecycle[name]?.({ ...context, result, attemptToken });
  }
}

/**
 * A hook may come after a crash, so what it is given goes on disk.
 *
 * @param {Host} host
 * @param {Send} params
 * @param {{ result: SendResult, attemptToken?: unknown }} outcome
 */
function keepForHooks({ plugin }, { message, unit, idempotencyKey }, outcome) {
  if (plugin.message?.send?.lifecycle) tableNamed(`sends of ${message.id}`).set(idempotencyKey, { unit, idempotencyKey, ...outcome });
}

/**
 * Each unit is a queue entry of its own, since it has a key of its own.
 *
 * @param {Host} host
 * @param {Pick<Send, "accountId" | "message" | "unit" | "idempotencyKey">} params
 */
function durableContextOf(host, { accountId, message, unit, idempotencyKey }) {
  const context = { ...addressOf(host, accountId, message), ...contentOf(unit.payload) };
  return { ...context, deliveryQueueId: idempotencyKey, deliveryPartIndex: 0, deliveryPartCount: 1 };
}

/** @param {Piece} piece */
function contentOf({ kind, payload }) {
  const { text = "", mediaUrl, mediaUrls = mediaUrl ? [mediaUrl] : [], audioAsVoice } = payload;
  const mediaLocalRoots = mediaUrls.map((path) => dirname(path));
  return { kind, text, mediaUrl, mediaLocalRoots, audioAsVoice, ...(kind === "payload" && { payload }) };
}

/**
 * @param {Host} host
 * @param {Piece} piece
 */
function canReconcile({ plugin }, { kind }) {
  const kinds = plugin.message.durableFinal.reconcileUnknownSendKinds;
  return !kinds || kinds[kind] === true;
}

/**
 * Gathers what the plugin reports as it goes and what it returns, as the gateway does.
 *
 * @param {Host} host
 * @param {(report: (result: SendResult) => void) => Promise<SendResult | void>} call
 */
async function collect({ platform }, call) {
  /** @type {SendResult[]} */
  const results = [];
  try {
    const last = await call((result) => void results.push(result));
    return { parts: partsOf(last ? [...results, last] : results) };
  } catch (error) {
    throw failureOf(error, platform, partsOf(results));
  }
}

/**
 * A message that is reported twice keeps its first place and its last description.
 *
 * @param {SendResult[]} results
 * @returns {Part[]}
 */
function partsOf(results) {
  /** @type {import("./types.mjs").ReceiptPart[]} */
  const reported = results.flatMap(({ receipt, messageId }) => (receipt?.parts.length ? receipt.parts : isId(messageId) ? { platformMessageId: messageId } : []));
  return [...new Map(reported.map((part) => [part.platformMessageId, part])).values()].map(
    ({ platformMessageId, kind, threadId, replyToId }, index) => ({
      platformMessageId,
      kind: /** @type {Part["kind"]} */ (partKinds.includes(kind) ? kind : "unknown"),
      index,
      threadId,
      replyToId,
    }),
  );
}

/**
 * Where the platform gives no id, a plugin says "unknown".
 *
 * @param {string | undefined} messageId
 * @returns {messageId is string}
 */
function isId(messageId) {
  return Boolean(messageId) && messageId !== "unknown";
}
