// A small adapter that conform certifies: plain text to Telegram, with fetch.

import { Failure, messageOf, serve } from "../../launcher/internal/npm/js/protocol/index.mjs";

const kinds = new Map(/** @type {const} */ ([[400, "invalid_payload"], [401, "auth"], [403, "permission"], [429, "rate_limit"]]));
const descriptions = /** @type {const} */ ([["not found", "not_found"], ["upgraded", "not_found"], ["not enough rights", "permission"]]);
const connections = new Map();

serve({
  initialize: () => ({
    name: "smallest",
    platform: "telegram",
    capabilities: { text: { maxLength: 4096 }, delivery: { retryAfter: true } },
  }),
  open: ({ accountId, connection }) => void connections.set(accountId, connection),
  close: ({ accountId }) => void connections.delete(accountId),
  async send({ accountId, message, unit }, { signal }) {
    const sent = await call(accountId, "sendMessage", { chat_id: message.target.id, text: unit.payload.text }, signal);
    return { parts: [{ platformMessageId: String(sent.message_id) }] };
  },
});

/**
 * @param {string} accountId
 * @param {string} method
 * @param {object} params
 * @param {AbortSignal} signal
 */
async function call(accountId, method, params, signal) {
  const { baseUrl, token } = connections.get(accountId);
  const request = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(params), signal };
  /** @type {any} */
  let answer;
  try {
    answer = await (await fetch(`${baseUrl}/bot${token}/${method}`, request)).json();
  } catch (error) {
    // With no answer, the message may or may not be in the chat. Sending again could double it.
    throw new Failure(messageOf(error), { kind: "transient", sent: "maybe" });
  }
  if (answer.ok) return answer.result;
  const kind = kinds.get(answer.error_code);
  if (!kind) throw new Failure(answer.description, { kind: "transient", sent: "maybe" });
  throw new Failure(answer.description, {
    kind: descriptions.find(([phrase]) => answer.description.includes(phrase))?.[1] ?? kind,
    sent: "no",
    retryAfterMs: (answer.parameters?.retry_after ?? 0) * 1000,
  });
}
