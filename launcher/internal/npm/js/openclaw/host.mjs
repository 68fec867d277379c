// Stands in for the gateway: it holds the configuration, and gives the plugin its runtime.

/** @import { Host } from "./types.mjs" */

import { scope, scopeEnvironment } from "./scope.mjs";
import { openBlobStore } from "./stores/blobs.mjs";
import { openChannelIngressQueue } from "./stores/ingress.mjs";
import { openKeyedStore, openSyncKeyedStore } from "./stores/keyed.mjs";

/**
 * @param {Pick<Host, "plugin" | "platform" | "sdk" | "takesTurns"> & { setRuntime: (runtime: object) => void }} loaded
 * @returns {Host}
 */
export function createHost({ plugin, platform, sdk, takesTurns, setRuntime }) {
  /** @param {Record<string, object>} accounts */
  const configWith = (accounts) => ({
    channels: { [platform.name]: { ...(platform.readsChannelSettings && asOnlyAccount(accounts)), enabled: true, accounts } },
    // Each message is a turn of its own, and gets no reaction.
    messages: { inbound: { debounceMs: 0 }, ackReactionScope: "off" },
    // Among several accounts, one with no agent of its own is deaf to groups.
    bindings: [{ agentId: "main", match: { channel: platform.name, accountId: "*" } }],
    // By default all direct chats share a session, and so would all cases.
    session: { dmScope: "per-account-channel-peer" },
  });
  let shared = configWith({});
  sdk.setRuntimeConfigSnapshot(shared);
  const config = () => scope.getStore()?.config ?? shared;

  /** @type {Host["share"]} */
  function share(accountId, settings) {
    const accounts = { ...shared.channels[platform.name].accounts };
    if (settings) accounts[accountId] = settings;
    else delete accounts[accountId];
    sdk.setRuntimeConfigSnapshot((shared = configWith(accounts)));
  }

  const state = {
    resolveStateDir: () => scope.getStore()?.stateDir ?? process.env.OPENCLAW_STATE_DIR,
    openKeyedStore,
    openSyncKeyedStore,
    openBlobStore,
    openChannelIngressQueue: () => openChannelIngressQueue(platform.name),
  };
  const runtime = lazily({ state, config: { current: config } }, sdk.createPluginRuntime);
  scopeEnvironment();
  setRuntime(runtime);
  return { plugin, platform, sdk, takesTurns, runtime, config, configWith, share };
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

/** @param {Record<string, object>} accounts */
function asOnlyAccount(accounts) {
  const [defaultAccount, settings] = Object.entries(accounts)[0] ?? [];
  return { ...settings, defaultAccount };
}
