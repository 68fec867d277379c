/**
 * @typedef {object} Platform
 * @property {string} platform
 * @property {Record<string, string>} connection
 * @property {string} user
 * @property {{id: string, listening: boolean}[]} bots
 * @property {{id: string, kind: string}[]} chats
 * @property {string[]} faults
 * @property {string[]} faultEffects
 * @property {string[]} faultKinds
 * @property {string[]} waitingKinds
 */

/**
 * @typedef {{seq: number, at: string}} Stamp
 * @typedef {Stamp & {
 *   serial: number, chat: string, id: string, text: string, sender: string, fromBot: boolean,
 *   thread?: string, replyTo?: string, quote?: string, files?: string[], links?: string[], mentions?: string[],
 *   opensThread?: boolean, edited?: boolean, deleted?: boolean, silent?: boolean, streaming?: boolean,
 * }} Message
 * @typedef {Stamp & {
 *   bot: string, endpoint: string, effect: string, applied: boolean,
 *   chat?: string, text?: string, fault?: string, error?: string, repeat?: boolean, early?: boolean,
 * }} Request
 * @typedef {Stamp & {bot: string, stage: "offer" | "ack" | "miss", via: string, event: number, offers: number}} Handover
 * @typedef {{messages: Message[], requests: Request[], handovers: Handover[], next: number, more: boolean}} Excerpt
 */

/**
 * Calls the control API, and throws its error.
 * @param {string} path what follows /api/platforms
 * @param {{method?: string, body?: object, signal?: AbortSignal}} [options]
 * @returns {Promise<any>}
 */
export async function call(path, { body, method = body ? "POST" : "GET", signal } = {}) {
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(`api/platforms${path}`, { method, signal, headers, body: JSON.stringify(body) });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}
