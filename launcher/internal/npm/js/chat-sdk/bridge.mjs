// Serves the protocol from a Chat SDK adapter. It only translates: whatever
// retries, splits or escapes is the adapter's own doing.

/** @import { Description, Methods } from "../protocol/index.mjs" */
/** @import { Kit } from "./types.mjs" */

import { Account } from "./account.mjs";
import { listen } from "./inbound.mjs";

/** A constructor opens no socket, so any values will do to see what an adapter offers. */
const placeholder = { baseUrl: "http://127.0.0.1", token: "unused", signingSecret: "unused", applicationId: "1", publicKey: "0".repeat(64) };

/**
 * @param {Kit} kit
 * @returns {Methods}
 */
export function bridge(kit) {
  const description = describe(kit);
  /** @type {Map<string, { account: Account, stop?: () => Promise<void> }>} */
  const open = new Map();

  /** @param {{ accountId: string }} params */
  function accountOf({ accountId }) {
    const entry = open.get(accountId);
    if (!entry) throw new Error(`account ${accountId} is not open`);
    return entry.account;
  }

  return {
    initialize: () => description,

    // An account that only sends is not initialized, since that starts the inbound side.
    async open({ accountId, connection, config, receive }) {
      const account = new Account(kit, connection, config);
      open.set(accountId, { account });
      if (!receive) return {};
      const { webhookUrl, stop } = await listen(kit, account.adapter, accountId);
      open.set(accountId, { account, stop });
      return { webhookUrl };
    },

    async close({ accountId }) {
      const entry = open.get(accountId);
      open.delete(accountId);
      await entry?.stop?.();
    },

    send: async (params) => ({ parts: await accountOf(params).post(params.message, params.unit.payload) }),
    edit: async (params) => ({ parts: await accountOf(params).edit(params.message.target, params.part, params.unit.payload) }),
    delete: (params) => accountOf(params).delete(params.target, params.part),
    deliver: async (params) => ({ parts: await accountOf(params).stream(params.message) }),
  };
}

/**
 * @param {Kit} kit
 * @returns {Description}
 */
function describe(kit) {
  const { name, version, platform } = kit;
  const { adapter } = new Account(kit, placeholder, {});
  /** @type {Record<string, string>} */
  const notDriven = { "cards.plainText": "Chat SDK takes a card's text only as markdown", ...platform.notDriven };
  if (adapter.stream) {
    notDriven["live.nativeStream"] = "a Chat SDK stream cannot be rewritten, cancelled or resumed, so it is tested as delivery.direct";
  }
  const capabilities = {
    text: { markdown: true, maxLength: platform.maxLength },
    attachments: { upload: true, remoteUrl: platform.takesAttachments(adapter) },
    cards: true,
    threads: { reply: Boolean(adapter.reply), [platform.threadKind]: true },
    live: { edit: true, delete: true },
    delivery: { retryAfter: platform.errorsCarryWait, direct: Boolean(adapter.stream) },
    receive: { ackPolicy: platform.ackPolicy },
  };
  return { name, version, platform: platform.name, capabilities, notDriven, maxAccounts: 0 };
}
