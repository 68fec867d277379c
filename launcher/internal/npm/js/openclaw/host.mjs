// Stands in for the gateway: it holds the configuration, and gives the plugin its runtime.

/** @import { Host } from "./types.mjs" */

import { scope, scopeEnvironment } from "./scope.mjs";
import { openBlobStore } from "./stores/blobs.mjs";
import { openKeyedStore, openSyncKeyedStore } from "./stores/keyed.mjs";

/**
 * @param {Omit<Host, "config"> & { setRuntime: (runtime: object) => void }} loaded
 * @returns {Host}
 */
export function createHost({ plugin, platform, sdk, setRuntime }) {
  const unconfigured = { channels: { [platform.name]: { enabled: true } } };
  sdk.setRuntimeConfigSnapshot(unconfigured);
  const config = () => scope.getStore()?.config ?? unconfigured;
  const resolveStateDir = () => scope.getStore()?.stateDir ?? process.env.OPENCLAW_STATE_DIR;

  const state = { resolveStateDir, openKeyedStore, openSyncKeyedStore, openBlobStore };
  scopeEnvironment();
  setRuntime(lazily({ state, config: { current: config } }, sdk.createPluginRuntime));
  return { plugin, platform, sdk, config };
}

/**
 * The rest of the runtime brings in all of OpenClaw, which a send seldom needs.
 *
 * @param {Record<string | symbol, unknown>} own
 * @param {() => any} createRest
 */
function lazily(own, createRest) {
  /** @type {any} */
  let rest;
  return new Proxy(own, { get: (_, name) => (name in own ? own[name] : (rest ??= createRest())[name]) });
}
