// JSON-RPC 2.0 in both directions, with the protocol's cancel.

/** @typedef {(name: string) => ((params: any, call: { signal: AbortSignal }) => unknown) | undefined} Lookup */

import { codes, decodeError, encodeError } from "./errors.mjs";

export class Peer {
  #writeLine;
  #lastId = 0;
  /** @type {Map<unknown, (answer: any) => void>} */
  #awaited = new Map();
  /** @type {Map<unknown, AbortController>} */
  #running = new Map();

  /** @param {(line: string) => void} writeLine */
  constructor(writeLine) {
    this.#writeLine = writeLine;
  }

  /**
   * Writes the request before it returns, so calls keep their order.
   *
   * @param {string} method
   * @param {object} params
   * @param {AbortSignal} [signal]
   * @returns {Promise<any>}
   */
  call(method, params, signal) {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const id = ++this.#lastId;
      const cancel = () => {
        this.#awaited.delete(id);
        this.#write({ method: "cancel", params: { id } });
        reject(signal?.reason);
      };
      this.#write({ id, method, params });
      signal?.addEventListener("abort", cancel, { once: true });
      this.#awaited.set(id, ({ result, error }) => {
        this.#awaited.delete(id);
        signal?.removeEventListener("abort", cancel);
        if (error) reject(decodeError(error));
        else resolve(result);
      });
    });
  }

  /**
   * @param {string} line
   * @param {Lookup} lookup
   */
  receive(line, lookup) {
    const message = parse(line);
    if (!message) return this.#write({ id: null, error: { code: codes.parse, message: "not a JSON object" } });
    const { id, method, params } = message;
    if (method === undefined) this.#awaited.get(id)?.(message);
    else if (method === "cancel") this.#running.get(params?.id)?.abort();
    else if (id !== undefined) this.#answer(id, lookup(method), params);
  }

  /**
   * @param {unknown} id
   * @param {ReturnType<Lookup>} method
   * @param {unknown} params
   */
  async #answer(id, method, params) {
    if (!method) return this.#write({ id, error: { code: codes.methodNotFound, message: "method not found" } });
    const controller = new AbortController();
    this.#running.set(id, controller);
    try {
      this.#write({ id, result: (await method(params, { signal: controller.signal })) ?? {} });
    } catch (error) {
      this.#write({ id, error: encodeError(error) });
    } finally {
      this.#running.delete(id);
    }
  }

  /** @param {object} message */
  #write(message) {
    this.#writeLine(JSON.stringify({ jsonrpc: "2.0", ...message }));
  }
}

/** @param {string} line */
function parse(line) {
  try {
    const value = JSON.parse(line);
    return typeof value === "object" ? value : undefined;
  } catch {
    return undefined;
  }
}
