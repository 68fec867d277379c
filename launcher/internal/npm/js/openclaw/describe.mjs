// Puts what a plugin declares in the protocol's words.

/** @import { Description } from "../protocol/index.mjs" */
/** @import { Host } from "./types.mjs" */

import { textLimitOf } from "./render.mjs";

const notDriven = {
  "text.plain": "OpenClaw takes all text as Markdown, with HTML tags and the platform's mentions in it",
  "attachments.remoteUrl": "OpenClaw downloads the file itself, and refuses the loopback address that conform serves it on",
};

const noTurns = { receive: "this version of OpenClaw runs a turn in a way that the bridge does not know; 2026.9.6 is known" };

const ownPreviews = "the plugin streams only inside an agent's turn, and has no call for it";

/**
 * @param {Host} host
 * @returns {Description}
 */
export function describe(host) {
  const { plugin, platform } = host;
  const { message = {}, outbound = {} } = plugin;
  const declared = message.durableFinal?.capabilities ?? outbound.deliveryCapabilities?.durableFinal ?? {};
  const live = message.live?.capabilities ?? {};
  const actions = actionsOf(host);
  const receives = Boolean(plugin.gateway?.startAccount);
  return {
    platform: platform.simulatedAs ?? platform.name,
    maxAccounts: 0,
    capabilities: {
      text: { markdown: true, chunking: true, maxLength: textLimitOf(host, { cfg: host.config(), accountId: "default" }) },
      attachments: { upload: declared.media, voice: declared.media && platform.voice },
      cards: outbound.presentationCapabilities?.supported,
      threads: { reply: declared.replyTo, quote: declared.nativeQuote, [platform.threadKind]: declared.thread },
      live: { edit: actions.includes("edit"), delete: actions.includes("delete") },
      delivery: {
        silent: declared.silent,
        reconcile: declared.reconcileUnknownSend,
        idempotencyKey: Boolean(declared.reconcileUnknownSend && platform.keyWindowMs),
        idempotencyWindowMs: platform.keyWindowMs,
        hooks: declared.afterSendSuccess || declared.afterCommit,
        direct: Boolean(outbound.sendText),
        retryAfter: Boolean(platform.readError),
      },
      receive: receives ? { ackPolicy: platform.ackPolicy ?? "after-record" } : undefined,
    },
    notDriven: {
      ...notDriven,
      ...(declared.reconcileUnknownSend && { "reconcile.partial": "a look-up cannot say that only part of a send has landed" }),
      ...(receives && !host.takesTurns && noTurns),
      ...(live.nativeStreaming && { "live.nativeStream": ownPreviews }),
      ...(live.progressUpdates && { "live.progress": ownPreviews }),
      ...platform.notDriven,
    },
  };
}

/**
 * A plugin lists its actions only for an account that has credentials.
 *
 * @param {Host} host
 * @returns {string[]}
 */
function actionsOf({ plugin, platform }) {
  const placeholder = { baseUrl: "http://127.0.0.1", token: "1:unused", appToken: "unused", userId: "@unused:unused" };
  const cfg = { channels: { [platform.name]: { ...platform.settings, ...platform.endpoint(placeholder) } } };
  return plugin.actions?.describeMessageTool?.({ cfg })?.actions ?? [];
}
