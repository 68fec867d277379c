// Cuts a message into the calls that OpenClaw's gateway would make for it. Each step
// that changes or splits the text is the plugin's own.

/** @import { Card, Message, Payload, Unit } from "../protocol/index.mjs" */
/** @import { Host, Piece, ReplyPayload } from "./types.mjs" */

import { addressOf } from "./address.mjs";

/**
 * @param {Host} host
 * @param {string} accountId
 * @param {Message} message
 * @returns {Promise<Unit<Piece>[]>}
 */
export async function render(host, accountId, message) {
  const address = addressOf(host, accountId, message);
  const units = [];
  for (const source of message.payloads ?? []) {
    const payload = await prepare(host, address, replyPayloadOf(source));
    for (const piece of payload ? piecesOf(host, address, payload) : []) {
      units.push({ kind: kindOf(source), payload: piece, required: true });
    }
  }
  return units;
}

/**
 * @param {Host} host
 * @param {{ cfg: object, accountId: string }} account
 * @returns {number | undefined}
 */
export function textLimitOf({ plugin: { id, outbound = {} }, sdk }, { cfg, accountId }) {
  const fallbackLimit = sdk.resolveTextChunkLimit(cfg, id, accountId, { fallbackLimit: outbound.textChunkLimit });
  return outbound.resolveEffectiveTextChunkLimit?.({ cfg, accountId, fallbackLimit }) ?? fallbackLimit;
}

/**
 * All text is Markdown to OpenClaw, so plain text is put as the Markdown that means it.
 * A URL is left whole, since Markdown does not read escapes in one.
 *
 * @param {string} text
 */
function markdownOf(text) {
  return text.replace(/https?:\/\/[^\s<>()]+|[\\`*_~[\]<>|]|&(?=#?\w+;)|^[#+=-]|(?<=^\d+)[.)](?= )/gm, (found) =>
    found.length > 1 ? found : `\\${found}`,
  );
}

/**
 * @param {Payload} payload
 * @returns {ReplyPayload}
 */
function replyPayloadOf({ text = "", format, attachments = [], card }) {
  const mediaUrls = attachments.map(({ path, url }) => String(path ?? url));
  return {
    text: format === "markdown" ? text : markdownOf(text),
    ...(mediaUrls.length > 0 && { mediaUrls }),
    ...(attachments.some(({ kind }) => kind === "voice") && { audioAsVoice: true }),
    ...(card && { presentation: presentationOf(card) }),
  };
}

/** @param {Card} card */
function presentationOf({ title, text, buttons = [] }) {
  const blocks = [];
  if (text) blocks.push({ type: "text", text });
  if (buttons.length > 0) blocks.push({ type: "buttons", buttons });
  return { title, blocks };
}

/**
 * @param {Host} host
 * @param {ReturnType<typeof addressOf>} address
 * @param {ReplyPayload} source
 * @returns {Promise<ReplyPayload | null>} null if the plugin finds nothing to show
 */
async function prepare({ plugin: { outbound = {} }, sdk }, address, source) {
  const { cfg, accountId } = address;
  const normalize = (/** @type {ReplyPayload} */ payload) =>
    outbound.normalizePayload ? outbound.normalizePayload({ payload, cfg, accountId }) : payload;

  const sanitizes = source.text && outbound.sanitizeText && !outbound.shouldSkipPlainTextSanitization?.({ payload: source });
  const payload = normalize(sanitizes ? { ...source, text: outbound.sanitizeText({ text: source.text, payload: source, cfg, accountId }) } : source);
  if (!payload?.presentation) return payload;

  const renderer = {
    presentationCapabilities: outbound.resolvePresentationCapabilities?.({ cfg, accountId }) ?? outbound.presentationCapabilities,
    /** @type {(payload: ReplyPayload, sourcePresentation: object) => unknown} */
    renderPresentation: (payload, sourcePresentation) =>
      outbound.renderPresentation?.({ payload, presentation: payload.presentation, sourcePresentation, ctx: { ...address, text: payload.text, payload } }),
  };
  return normalize(await sdk.renderPresentationForDelivery(renderer, payload));
}

/**
 * @param {Host} host
 * @param {ReturnType<typeof addressOf>} address
 * @param {ReplyPayload} payload
 * @returns {Piece[]}
 */
function piecesOf(host, address, payload) {
  const { message, outbound = {} } = host.plugin;
  const { text = "", mediaUrls = [] } = payload;
  const rich = payload.channelData || payload.interactive || payload.audioAsVoice;
  const album = outbound.sendPayloadGroupsMedia && mediaUrls.length > 1;
  if ((message?.send?.payload || outbound.sendPayload) && (rich || album)) return [{ kind: "payload", payload }];
  if (mediaUrls.length > 0) {
    return mediaUrls.map((mediaUrl, index) => ({ kind: "media", payload: { text: index === 0 ? text : "", mediaUrl } }));
  }
  /** @type {string[]} */
  const chunks = outbound.chunker?.(text, textLimitOf(host, address)) ?? [text];
  return chunks.map((chunk) => ({ kind: "text", payload: { text: chunk } }));
}

/**
 * @param {Payload} payload
 * @returns {import("../protocol/index.mjs").PartKind}
 */
function kindOf({ card, attachments: [attachment] = [] }) {
  if (attachment) return attachment.kind === "voice" ? "voice" : "media";
  return card ? "card" : "text";
}
