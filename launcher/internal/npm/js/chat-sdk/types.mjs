/** @import { AckPolicy, Connection, FailureData, Part, Target } from "../protocol/index.mjs" */

/**
 * What Chat SDK takes as a message: one of raw, markdown, ast and card, with files or attachments.
 *
 * @typedef {{ raw?: string, markdown?: string, ast?: object, card?: object, files?: object[], attachments?: object[] }} Postable
 * @typedef {{ id: string, threadId: string, raw: any }} Posted
 */

/**
 * What a handler is given.
 *
 * @typedef {object} Received
 * @property {string} id
 * @property {string} threadId
 * @property {string} text
 * @property {boolean} [isMention]
 * @property {{ userId: string, fullName: string, isBot: boolean | "unknown", isMe: boolean }} author
 * @property {{ edited: boolean }} metadata
 */

/**
 * An adapter's package, and what the bridge takes from its framework.
 *
 * @typedef {object} Kit
 * @property {string} name
 * @property {string} version
 * @property {Platform} platform
 * @property {(options: object) => Adapter} createAdapter
 * @property {new (config: object) => any} Chat
 * @property {() => object} createMemoryState
 * @property {(ast: object) => string} stringifyMarkdown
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
 * @property {(threadId: string, text: AsyncIterable<string>, options: object) => Promise<Posted | null>} [stream]
 * @property {(threadId: string) => boolean} [isDM]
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
 * @property {boolean} rawIsPlain whether `raw` text shows as typed, and is not the platform's markup
 * @property {boolean} errorsCarryWait
 * @property {(adapter: Adapter) => boolean} takesAttachments whether it reads `attachments` beside `files`
 * @property {AckPolicy} ackPolicy
 * @property {boolean} [pushes] whether events come in through the adapter's webhook
 * @property {(adapter: any, closing: AbortSignal, webhookUrl?: string) => Promise<unknown>} [connect] starts what feeds the webhook, if the platform does not
 * @property {(adapter: any, webhookUrl: string) => string} [advertise] tells the adapter its address, and gives the one for the platform
 * @property {(target: Target, connection: Connection) => object} place the argument of encodeThreadId
 * @property {(place: any) => { id: string, threadId?: string }} targetOf reads what decodeThreadId gives
 * @property {(chat: string, platformMessageId: string) => string} messageId the adapter's id for a message
 * @property {(messageId: string) => string} platformMessageId the reverse
 * @property {(posted: Posted, message: Postable) => Part[]} parts
 * @property {(message: Postable) => boolean} mayFailHalfPosted whether a send can fail with half of it posted
 * @property {(error: any) => FailureData | undefined} [readError] for errors that are not the framework's
 * @property {Record<string, string>} [notDriven]
 */

export {};
