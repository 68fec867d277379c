// Edits and deletes, as the message actions that an operator may ask of a plugin.

/** @import { Delete, Edit, Part, Target } from "../protocol/index.mjs" */
/** @import { Host } from "./types.mjs" */

import { Failure } from "../protocol/index.mjs";
import { addressOf } from "./address.mjs";
import { failureOf } from "./failure.mjs";

/**
 * @param {Host} host
 * @param {Edit} params
 */
export async function edit(host, { accountId, message, part, unit }) {
  if (unit.payload.kind !== "text") throw new Failure("OpenClaw's edit action takes only text", { kind: "invalid_payload", sent: "no" });
  await act(host, "edit", { accountId, target: message.target, part }, { message: unit.payload.payload.text });
  return { parts: [part] };
}

/**
 * @param {Host} host
 * @param {Delete} params
 */
export function remove(host, params) {
  return act(host, "delete", params);
}

/**
 * @param {Host} host
 * @param {string} action
 * @param {{ accountId: string, target: Target, part: Part }} subject
 * @param {object} [content]
 */
async function act(host, action, { accountId, target, part }, content) {
  const { cfg, channel, to } = addressOf(host, accountId, { target });
  const params = { to, messageId: part.platformMessageId, ...content };
  let result;
  try {
    result = await host.plugin.actions.handleAction({ action, channel, cfg, accountId, params, conversationReadOrigin: "direct-operator" });
  } catch (error) {
    throw failureOf(error, host.platform);
  }
  if (result?.details?.ok === false) throw new Failure(JSON.stringify(result.details), { kind: "unknown" });
}
