// The protocol's shapes. Times are milliseconds since the Unix epoch, and ids are strings.

/** @typedef {{ baseUrl: string, token: string } & Record<string, string>} Connection */

/**
 * @typedef {object} Message
 * @property {string} id
 * @property {Target} target
 * @property {Payload[]} [payloads] left out beside a unit
 * @property {string} [channel]
 * @property {string} [accountId]
 * @property {"inbound" | "outbound"} [direction]
 * @property {Sender} [sender]
 * @property {Relation} [relation]
 * @property {Origin} [origin]
 * @property {boolean} [silent]
 * @property {number} [timestamp]
 * @property {any} [raw]
 */

/**
 * @typedef {object} Target
 * @property {"direct" | "group" | "channel" | "thread"} kind
 * @property {string} id the platform's chat id, for a thread too
 * @property {string} [threadId]
 * @property {string} [label]
 * @property {string} [spaceId]
 * @property {string} [parentId]
 * @property {string} [nativeChannelId]
 */

/**
 * @typedef {object} Relation
 * @property {"reply" | "followup" | "broadcast" | "system"} kind
 * @property {string} [replyToId]
 * @property {string} [threadId] applies where the target names none
 * @property {string} [quote]
 * @property {string} [inboundMessageId]
 * @property {string} [sessionKey]
 * @property {string} [previousMessageId]
 * @property {string} [reason]
 */

/** @typedef {{ id: string, name?: string, isBot?: boolean, isSelf?: boolean }} Sender */
/** @typedef {{ source: string, schemaVersion?: number, kind?: string, code?: string, echoPolicy?: string }} Origin */

/** @typedef {{ text?: string, format?: "plain" | "markdown", attachments?: Attachment[], card?: Card }} Payload */
/** @typedef {{ kind: "image" | "file" | "voice", name?: string, mimeType?: string, url?: string, path?: string }} Attachment */
/** @typedef {{ title?: string, text?: string, buttons?: Button[] }} Card */
/** @typedef {{ label: string, url?: string, value?: string }} Button */

/** @typedef {"text" | "media" | "voice" | "card" | "preview" | "unknown"} PartKind */

/**
 * @template [P=any]
 * @typedef {object} Unit
 * @property {P} payload what render made, or else a Payload
 * @property {PartKind} [kind]
 * @property {boolean} [required]
 * @property {number} [index]
 */

/**
 * One platform message.
 *
 * @typedef {object} Part
 * @property {string} [platformMessageId] left out if the platform gives none
 * @property {PartKind} [kind]
 * @property {number} [index] its place in the unit
 * @property {string} [threadId]
 * @property {string} [replyToId]
 * @property {string} [editToken]
 * @property {string} [deleteToken]
 * @property {string} [url]
 * @property {any} [raw]
 */

/**
 * @typedef {Omit<Part, "platformMessageId" | "kind" | "index"> & {
 *   platformMessageIds: string[], parts: Part[], sentAt: number, primaryPlatformMessageId?: string
 * }} Receipt
 */

/**
 * @typedef {"transient" | "rate_limit" | "auth" | "permission" | "not_found"
 *   | "invalid_payload" | "conflict" | "cancelled" | "unknown"} FailureKind
 */

/**
 * @typedef {object} FailureData
 * @property {FailureKind} kind
 * @property {"no" | "maybe"} [sent] "no" only with proof that nothing but parts landed
 * @property {Part[]} [parts] what landed before the failure
 * @property {number} [retryAfterMs] the wait that the platform asked for
 * @property {"account" | "target"} [retryScope]
 */

/** @typedef {"after-record" | "after-durable-send" | "manual" | "immediate"} AckKind */
/** @typedef {AckKind | { kind: AckKind, reason?: string }} AckPolicy */
/** @typedef {"dispatched" | "duplicate" | "dropped"} Outcome */

/**
 * @typedef {object} Inbound
 * @property {string} accountId
 * @property {Message | Pick<Message, "payloads">} [message] needed unless the class is "ignore"; one that is "queued" needs only its text
 * @property {"message" | "command" | "edit" | "reaction" | "queued" | "ignore"} [class]
 * @property {boolean} [mentioned] whether the message mentions this account
 * @property {AckPolicy} [ackPolicy] in place of the declared one
 */

/**
 * Anything left out is unsupported.
 *
 * @typedef {object} Capabilities
 * @property {{ maxLength?: number, chunking?: boolean, markdown?: boolean }} [text]
 * @property {{ upload?: boolean, remoteUrl?: boolean, voice?: boolean }} [attachments]
 * @property {boolean} [cards]
 * @property {{ reply?: boolean, quote?: boolean, topic?: boolean, nativeThread?: boolean }} [threads]
 * @property {{ edit?: boolean, delete?: boolean, nativeStream?: boolean, progress?: boolean,
 *   staleAfterMs?: number, freshOnNotFound?: boolean }} [live]
 * @property {{ idempotencyKey?: boolean, idempotencyWindowMs?: number, reconcile?: boolean, fallback?: boolean,
 *   hooks?: boolean, replayUnknown?: boolean, retryAfter?: boolean, receiptRequired?: boolean, silent?: boolean,
 *   direct?: boolean, prepared?: boolean }} [delivery]
 * @property {{ ackPolicy?: AckPolicy }} [receive]
 * @property {"native" | "registry" | "none"} [origin]
 */

/**
 * @typedef {object} Description
 * @property {string} [name]
 * @property {string} [version]
 * @property {string} [platform]
 * @property {Capabilities} [capabilities]
 * @property {number} [maxAccounts] how many accounts the process serves at once: 1 by default, 0 for any number
 * @property {Record<string, string>} [notDriven] for conform's own bridges: what cannot be tested, and why
 */

export {};
