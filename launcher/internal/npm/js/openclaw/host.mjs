// Stands in for the gateway: it holds the configuration, and gives the plugin its runtime.

/** @import { Account, Host } from "./types.mjs" */

import { dispatchToConform, routeTurns } from "./inbound.mjs";
import { scope, scopeEnvironment } from "./scope.mjs";
import { openBlobStore } from "./stores/blobs.mjs";
import { openChannelIngressQueue } from "./stores/ingress.mjs";
import { openKeyedStore, openSyncKeyedStore } from "./stores/keyed.mjs";

/**
 * @param {Pick<Host, "plugin" | "platform" | "sdk"> & { setRuntime: (runtime: object) => void }} loaded
 * @returns {Host & { accounts: Map<string, Account>, reconfigure: () => void }} call reconfigure after a change to accounts
 */
export function createHost({ plugin, platform, sdk, setRuntime }) {
  /** @type {Map<string, Account>} */
  const accounts = new Map();
  /** @type {object | undefined} */
  let current;

  function config() {
    if (!current) {
      const settings = Object.fromEntries([...accounts].map(([id, account]) => [id, account.settings]));
      current = { channels: { [platform.name]: { enabled: true, accounts: settings } } };
      sdk.setRuntimeConfigSnapshot(current);
    }
    return current;
  }

  const state = {
    resolveStateDir: () => scope.getStore()?.stateDir ?? process.env.OPENCLAW_STATE_DIR,
    openKeyedStore,
    openSyncKeyedStore,
    openBlobStore,
    openChannelIngressQueue: () => openChannelIngressQueue(platform.name),
  };
  const runtime = lazily({ state, config: { current: config } }, () =>
    routeTurns(sdk.createPluginRuntime({ dispatchReplyFromConfig: dispatchToConform(platform) })),
  );
  scopeEnvironment();
  setRuntime(runtime);
  return { plugin, platform, sdk, runtime, config, accounts, reconfigure: () => (current = undefined) };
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
