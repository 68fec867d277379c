// OpenClaw has one environment and one set of stores for a whole process. So that
// many cases can share a process, both follow the account that the code runs for.

/** @import { Account } from "./types.mjs" */

import { AsyncLocalStorage } from "node:async_hooks";

/** @type {AsyncLocalStorage<Account>} */
export const scope = new AsyncLocalStorage();

/** From now on, an account's own variables hide those of the process. */
export function scopeEnvironment() {
  process.env = new Proxy(process.env, {
    get: (shared, name) => (typeof name === "string" && scope.getStore()?.environment[name]) || Reflect.get(shared, name),
    set: (shared, name, value) => Reflect.set(shared, name, value),
  });
}
