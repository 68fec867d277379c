/** @import { FailureData } from "./types.mjs" */

export const codes = { failure: -32000, methodNotFound: -32601, internal: -32603, parse: -32700 };

/** Throw it to say how a call failed. After any other error, conform takes the outcome as unknown. */
export class Failure extends Error {
  name = "Failure";

  /**
   * @param {string} message
   * @param {FailureData} data
   */
  constructor(message, data) {
    super(message);
    this.data = data;
  }
}

/** conform turned a call away without trying it, such as for params that do not fit the schema. */
export class CallError extends Error {
  name = "CallError";

  /**
   * @param {string} message
   * @param {number} code
   */
  constructor(message, code) {
    super(message);
    this.code = code;
  }
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/** @param {unknown} error */
export function encodeError(error) {
  if (error instanceof Failure) return { code: codes.failure, message: error.message, data: error.data };
  return { code: codes.internal, message: messageOf(error) };
}

/** @param {{ code: number, message: string, data?: FailureData }} error */
export function decodeError({ code, message, data }) {
  return code === codes.failure ? new Failure(message, data ?? { kind: "unknown" }) : new CallError(message, code);
}
