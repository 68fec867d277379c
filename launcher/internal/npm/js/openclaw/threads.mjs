// A plugin may poll in a thread for each account, and a thread takes a third of a second to load.
// Such a worker's code runs in the main thread here, with the same messages going in and out.

import { EventEmitter } from "node:events";
import { registerHooks, syncBuiltinESMExports } from "node:module";
import threads from "node:worker_threads";

/**
 * What each worker's module gets when it imports node:worker_threads, by its number.
 *
 * @type {Map<number, { parentPort: threads.MessagePort, workerData: unknown }>}
 */
export const starting = new Map();
let started = 0;

class InlineWorker extends EventEmitter {
  #port;

  /**
   * @param {string | URL} script
   * @param {threads.WorkerOptions} [options]
   */
  constructor(script, { workerData } = {}) {
    super();
    const { port1, port2 } = new threads.MessageChannel();
    this.#port = port1.on("message", (message) => this.emit("message", message));
    port1.on("close", () => {
      const code = process.exitCode ?? 0;
      process.exitCode = undefined;
      this.emit("exit", code);
    });
    starting.set(++started, { parentPort: port2, workerData: structuredClone(workerData) });
    import(`${script}?worker=${started}`).catch((error) => this.emit("error", error));
  }

  /** @param {unknown} message */
  postMessage(message) {
    this.#port.postMessage(message);
  }

  async terminate() {
    this.#port.close();
  }
}

/** @param {RegExp} scripts matches the URLs of those to run in the main thread */
export function runInline(scripts) {
  threads.Worker = new Proxy(threads.Worker, {
    construct: (Worker, [script, options], kind) =>
      scripts.test(String(script)) ? new InlineWorker(script, options) : Reflect.construct(Worker, [script, options], kind),
  });
  syncBuiltinESMExports();
  registerHooks({
    resolve(specifier, context, next) {
      const number = specifier === "node:worker_threads" && /\?worker=(\d+)$/.exec(context.parentURL ?? "")?.[1];
      if (!number) return next(specifier, context);
      const source = `import { starting } from ${JSON.stringify(import.meta.url)};
        export const { parentPort, workerData } = starting.get(${number}); starting.delete(${number});`;
      return { url: `data:text/javascript,${encodeURIComponent(source)}`, shortCircuit: true };
    },
  });
}
