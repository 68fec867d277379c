// The adapter's side of the protocol: JSON-RPC 2.0, one object a line.

/** @import { FailureData } from "./types.mjs" */
/** @typedef {Record<string, (params: any) => unknown>} Methods */

export const protocolVersion = 1;

const codes = { failure: -32000, methodNotFound: -32601, internal: -32603, parse: -32700 };

/** A failed call whose outcome is described. Any other error is a slip of the bridge. */
export class Failure extends Error {
  /**
   * @param {string} message
   * @param {FailureData} data
   */
  constructor(message, data) {
    super(message);
    this.data = data;
  }
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/**
 * Keeps stdout for the protocol, and sends whatever else is printed there to
 * stderr. Call it before importing an SDK.
 *
 * @returns {(methods: Methods) => void} answers calls, many at once, and ends
 *   the process when stdin closes
 */
export function claimStdout() {
  const { stdin, stdout, stderr } = process;
  const write = stdout.write.bind(stdout);
  stdout.write = stderr.write.bind(stderr);
  stdout.on("error", () => process.exit());

  return (methods) => {
    let unfinished = "";
    stdin.setEncoding("utf8");
    stdin.on("data", (chunk) => {
      const lines = String(chunk).split("\n");
      lines[0] = unfinished + lines[0];
      unfinished = lines.pop() ?? "";
      for (const line of lines.filter((line) => line.trim())) {
        answer(methods, line).then((reply) => reply && write(`${JSON.stringify({ jsonrpc: "2.0", ...reply })}\n`));
      }
    });
    // An SDK's timers and sockets would keep the process alive.
    stdin.on("end", () => setImmediate(() => write("", () => process.exit())));
  };
}

/**
 * @param {Methods} methods
 * @param {string} line
 * @returns {Promise<object | undefined>} nothing for a notification
 */
async function answer(methods, line) {
  let id, method, params;
  try {
    ({ id, method, params } = JSON.parse(line));
  } catch {
    return { id: null, error: { code: codes.parse, message: "not a JSON object" } };
  }
  const outcome = await call(methods, method, params);
  return id === undefined ? undefined : { id, ...outcome };
}

/**
 * @param {Methods} methods
 * @param {string} method
 * @param {unknown} params
 */
async function call(methods, method, params) {
  if (!Object.hasOwn(methods, method)) {
    return { error: { code: codes.methodNotFound, message: "method not found" } };
  }
  try {
    return { result: (await methods[method](params)) ?? {} };
  } catch (error) {
    if (error instanceof Failure) {
      return { error: { code: codes.failure, message: error.message, data: error.data } };
    }
    return { error: { code: codes.internal, message: messageOf(error) } };
  }
}
