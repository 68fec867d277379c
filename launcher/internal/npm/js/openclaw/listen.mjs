// Starts and stops the plugin's own receiver for an account.

/** @import { Account, Host } from "./types.mjs" */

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
 * Returns once the plugin says that it is connected.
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
          if (status.connected) connected();
        },
      });
    const ended = start().then(
      () => failed(new Error("the plugin stopped before it had connected")),
      (error) => {
        log("the plugin stopped:", error);
        failed(error);
      },
    );
    account.stopListening = async () => {
      stop.abort();
      await ended;
      share(accountId);
    };
  });
}
