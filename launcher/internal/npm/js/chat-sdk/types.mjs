/** @import { Connection, FailureData, Part } from "../protocol/index.mjs" */

/**
 * What Chat SDK takes as a message: one of raw, markdown and card, with files or attachments.
 *
 * @typedef {{ raw?: string, markdown?: string, card?: object, files?: object[], attachments?: object[] }} Postable
 * @typedef {{ id: string, threadId: string, raw: any }} Posted
 */

/**
 * The methods of a Chat SDK adapter that the bridge calls.
 *
 * @typedef {object} Adapter
 * @property {(place: object) => string} encodeThreadId
 * @property {(threadId: string) => any} decodeThreadId
 * @property {(threadId: string, message: Postable) => Promise<Posted>} postMessage
 * @property {(threadId: string, messageId: string, message: Postable) => Promise<Posted>} [reply]
 * @property {(threadId: string, messageId: string, message: Postable) => Promise<Posted>} editMessage
 * @property {(threadId: string, messageId: string) => Promise<void>} deleteMessage
 */

/**
 * What differs from one platform's adapter to the next.
 *
 * @typedef {object} Platform
 * @property {string} name
 * @property {string} factory the export that makes an adapter
 * @property {(connection: Connection) => object} options which the user's config may override
 * @property {(baseUrl: string) => object} endpoint the options that it may not
 * @property {"topic" | "nativeThread"} threadKind
 * @property {number} [maxLength]
 * @property {boolean} errorsCarryWait
 * @property {(adapter: Adapter) => boolean} takesAttachments whether it reads `attachments` beside `files`
 * @property {(chat: string, thread?: string) => object} place the argument of encodeThreadId
 * @property {(place: any) => string | undefined} threadOf the platform's thread in what decodeThreadId gives
 * @property {(chat: string, platformMessageId: string) => string} messageId the adapter's id for a message
 * @property {(posted: Posted, message: Postable) => Part[]} parts
 * @property {(message: Postable) => boolean} mayFailHalfPosted whether a send can fail with half of it posted
 * @property {(error: any) => FailureData | undefined} [readError] for errors that are not the framework's
 */

export {};
