// The adapter's side of conform's protocol. Start at serve.

/** @import { Inbound, Message, Outcome, Receipt } from "./types.mjs" */
/** @import { Methods } from "./methods.mjs" */

import { Peer } from "./peer.mjs";
import { readLines, writeLine, claimStdout } from "./stdio.mjs";

export { CallError, Failure, messageOf } from "./errors.mjs";
export * from "./methods.mjs";
export * from "./types.mjs";
export { claimStdout };

const protocolVersion = 1;
const peer = new Peer(writeLine);

/**
 * Answers conform's calls, many at once, and ends the process when stdin closes.
 *
 * @param {Methods} methods
 */
export function serve(methods) {
  /** @type {Methods["initialize"]} */
  const initialize = async (params, call) => ({ protocolVersion, ...(await methods.initialize(params, call)) });
  claimStdout();
  readLines((line) => peer.receive(line, (name) => (name === "initialize" ? initialize : methodOf(methods, name))));
}

/**
 * Passes on an event. Acknowledge it to the platform only once this has resolved.
 *
 * @param {Inbound} event
 * @param {{ signal?: AbortSignal }} [options]
 * @returns {Promise<{ outcome: Outcome }>}
 */
export function inbound(event, options) {
  return peer.call("inbound", event, options?.signal);
}

/**
 * Has conform send a message durably, through render and send.
 *
 * @param {{ accountId: string, message: Message }} final
 * @param {{ signal?: AbortSignal }} [options]
 * @returns {Promise<Receipt>}
 */
export function submit(final, options) {
  return peer.call("submit", final, options?.signal);
}

/**
 * The methods may be those of a class.
 *
 * @param {any} methods
 * @param {string} name
 */
function methodOf(methods, name) {
  return name in Object.prototype ? undefined : methods[name]?.bind?.(methods);
}
