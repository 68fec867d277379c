// Starts and stops the plugin's own receiver for an account.

/** @import { Account, Host } from "./types.mjs" */

import { setTimeout as sleep } from "node:timers/promises";

const restartPauseMs = 250;

/** @type {any} */
let registry;

/**
 * Finds the handler that a receiver has given the gateway's server.
 *
 * @param {string} path
 * @returns {import("node:http").RequestListener | undefined}
 */
export function handlerAt(path) {
  return registry?.httpRoutes.find((/** @type {{ path: string }} */ route) => route.path === path)?.handler;
}

/**
 * Returns once the plugin says that it is connected. One that stops after that is started again,
 * as the gateway does.
 *
 * @param {Host} host
 * @param {Account} account
 * @returns {Promise<void>}
 */
export function listen({ plugin, runtime, sdk, share }, account) {
  if (!registry) {
    // A receiver wants the gateway's list of plugins to exist.
    registry = sdk.loadOpenClawPlugins({ config: {}, onlyPluginIds: [] });
    registry.channels.push({ pluginId: plugin.id, plugin, source: "conform" });
  }
  const { id: accountId, config: cfg } = account;
  share(accountId, account.settings);
  const stop = new AbortController();
  const log = (/** @type {unknown[]} */ ...words) => console.error(`${accountId}:`, ...words);
  /** @type {Record<string, unknown>} */
  let status = { accountId };
  let wasConnected = false;

  return new Promise((connected, failed) => {
    const start = async () =>
      plugin.gateway.startAccount({
        cfg,
        accountId,
        account: await plugin.config.resolveAccount(cfg, accountId),
        abortSignal: stop.signal,
        runtime: { log, error: log, exit: log },
        log: { info: log, warn: log, error: log },
        channelRuntime: runtime.channel,
        getStatus: () => status,
        setStatus(/** @type {object} */ changes) {
          status = { ...status, ...changes };
          wasConnected ||= Boolean(status.connected);
          if (wasConnected) connected();
        },
      });
    const run = async () => {
      do {
        await start().then(
          () => failed(new Error("the plugin stopped before it had connected")),
          (error) => {
            log("the plugin stopped:", error);
            failed(error);
          },
        );
      } while (wasConnected && (await sleep(restartPauseMs, true, { signal: stop.signal }).catch(() => false)));
    };
    const ended = run();
    account.stopListening = async () => {
      stop.abort();
      await ended;
      share(accountId);
    };
  });
}
