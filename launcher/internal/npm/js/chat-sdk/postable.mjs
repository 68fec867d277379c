// Writes a payload as a Chat SDK message.

/** @import { Attachment, Button, Card, Payload } from "../protocol/index.mjs" */
/** @import { Adapter, Platform, Postable } from "./types.mjs" */

import { readFile } from "node:fs/promises";
import { basename } from "node:path";

import { messageOf } from "../protocol/index.mjs";
import { refusal } from "./failure.mjs";

/**
 * @param {Payload} payload
 * @param {Platform} platform
 * @param {Adapter} adapter
 * @returns {Promise<Postable>}
 */
export async function postableOf(payload, platform, adapter) {
  const content = contentOf(payload, platform);
  const { attachments = [] } = payload;
  if (attachments.length === 0) return content;

  // Every adapter takes `files`, which have neither a kind nor a URL.
  const needsMore = attachments.every(({ kind }) => kind === "image") || attachments.some(({ path }) => !path);
  if (needsMore && platform.takesAttachments(adapter)) {
    return { ...content, attachments: await Promise.all(attachments.map(attachmentOf)) };
  }
  return { ...content, files: await Promise.all(attachments.map(fileOf)) };
}

/**
 * @param {Payload} payload
 * @param {Platform} platform
 * @returns {Postable}
 */
function contentOf({ text = "", format, card }, { rawIsPlain }) {
  if (card) return { card: cardOf(card, text) };
  if (format === "markdown") return { markdown: text };
  return rawIsPlain || !text ? { raw: text } : { ast: literal(text) };
}

/**
 * A syntax tree is Chat SDK's only way to say that text has no markup: `raw` is the platform's own.
 *
 * @param {string} value
 */
export function literal(value) {
  return { type: "root", children: [{ type: "paragraph", children: [{ type: "text", value }] }] };
}

/**
 * A Chat SDK message is a card or text, so text beside a card goes inside it.
 *
 * @param {Card} card
 * @param {string} beside
 */
function cardOf({ title, text, buttons = [] }, beside) {
  const paragraphs = [beside, text].filter(Boolean).map((content) => ({ type: "text", content }));
  const actions = buttons.length > 0 ? [{ type: "actions", children: buttons.map(buttonOf) }] : [];
  return { type: "card", title, children: [...paragraphs, ...actions] };
}

/**
 * The id is short because Telegram fits it and the value into 64 bytes.
 *
 * @param {Button} button
 * @param {number} index
 */
function buttonOf({ label, url, value }, index) {
  const id = String(index);
  return url ? { type: "link-button", id, label, url } : { type: "button", id, label, value };
}

/** @param {Attachment} attachment */
async function fileOf({ name, mimeType, path }) {
  if (!path) throw refusal("this adapter takes a file's bytes, and not its URL");
  const data = await readFile(path).catch((error) => {
    throw refusal(messageOf(error));
  });
  return { filename: name || basename(path), mimeType, data };
}

/** @param {Attachment} attachment */
async function attachmentOf(attachment) {
  const { kind, name, mimeType, url, path } = attachment;
  const type = kind === "image" ? "image" : "file";
  if (!path) return { type, name, mimeType, url };
  const { filename, data } = await fileOf(attachment);
  return { type, name: filename, mimeType, data };
}
