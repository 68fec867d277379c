// Answers the protocol's calls, each within the scope of its account.

/** @import { Methods } from "../protocol/index.mjs" */
/** @import { Account, Host } from "./types.mjs" */

import { edit, remove } from "./actions.mjs";
import { describe } from "./describe.mjs";
import { createHost } from "./host.mjs";
import { listen } from "./listen.mjs";
import { deliver, reconcile, runHook, send } from "./outbound.mjs";
import { render } from "./render.mjs";
import { scope } from "./scope.mjs";
import { webhookOf } from "./webhook.mjs";

/**
 * @param {Awaited<ReturnType<typeof import("./load.mjs").load>>} loaded
 * @returns {Methods}
 */
export function bridge(loaded) {
  const host = createHost(loaded);
  const { platform } = host;
  /** @type {Map<string, Account>} */
  const accounts = new Map();
  const description = { name: loaded.name, version: loaded.version, ...describe(host) };

  /**
   * @template {{ accountId: string }} Params
   * @template Result
   * @param {(host: Host, params: Params) => Result} method
   * @returns {(params: Params) => Result}
   */
  const scoped = (method) => (params) => {
    const account = accounts.get(params.accountId);
    if (!account) throw new Error(`account ${params.accountId} is not open`);
    return scope.run(account, method, host, params);
  };

  return {
    initialize: () => description,

    async open({ accountId, connection, stateDir, config, receive }) {
      const webhook = receive ? await webhookOf(platform, accountId, (call) => scoped(call)({ accountId })) : undefined;
      const settings = [platform.settings, config ?? {}, platform.endpoint(connection), webhook?.settings ?? {}].reduce(merge);
      /** @type {Account} */
      const account = {
        id: accountId,
        platform,
        stateDir,
        settings,
        config: host.configWith({ [accountId]: settings }),
        environment: platform.environment?.(connection) ?? {},
        tables: new Map(),
        closeWebhook: webhook?.close,
      };
      accounts.set(accountId, account);
      if (platform.logIn) scope.run(account, platform.logIn, connection, accountId);
      if (receive || platform.startsToSend) await scope.run(account, listen, host, account);
      return { webhookUrl: webhook?.url };
    },

    async close({ accountId }) {
      accounts.get(accountId)?.closeWebhook?.();
      await accounts.get(accountId)?.stopListening?.();
      accounts.delete(accountId);
    },

    render: scoped(async (host, { accountId, message }) => ({ units: await render(host, accountId, message) })),
    send: scoped(send),
    deliver: scoped(deliver),
    reconcile: scoped(reconcile),
    edit: scoped(edit),
    delete: scoped(remove),
    afterSendSuccess: scoped((host, params) => runHook(host, "afterSendSuccess", params)),
    afterCommit: scoped((host, params) => runHook(host, "afterCommit", params)),
  };
}

/**
 * Merges maps at every depth. Any other value replaces the one below it.
 *
 * @param {any} below
 * @param {any} above
 * @returns {any}
 */
function merge(below, above) {
  if (below?.constructor !== Object || above?.constructor !== Object) return above;
  return { ...below, ...Object.fromEntries(Object.entries(above).map(([key, value]) => [key, merge(below[key], value)])) };
}
