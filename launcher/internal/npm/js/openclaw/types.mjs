// The parts of OpenClaw that the bridge uses, and what it must know of a platform.

/** @import { Connection, FailureData, Target } from "../protocol/index.mjs" */

/**
 * @typedef {object} Platform
 * @property {string} name also the id of its channel in OpenClaw
 * @property {(connection: Connection) => object} endpoint the settings that lead to the fake; no `config` overrides them
 * @property {(connection: Connection) => Record<string, string>} [environment] the same, where a variable does that
 * @property {object} settings these open every chat to the account
 * @property {(target: Target) => string} to
 * @property {"topic" | "nativeThread"} threadKind
 * @property {boolean} [voice] whether audioAsVoice makes a voice message
 * @property {number} [keyWindowMs] how long a repeated queue id is posted only once, if it is
 * @property {(error: any) => FailureData | undefined} readError reads the fields of one error, without its causes
 * @property {Record<string, string>} [notDriven]
 */

/**
 * @typedef {object} Account
 * @property {string} stateDir
 * @property {object} config OpenClaw's configuration, with this account alone
 * @property {Record<string, string>} environment
 * @property {Map<string, import("./stores/table.mjs").Table>} tables
 */

/**
 * @typedef {object} Host
 * @property {any} plugin a ChannelPlugin
 * @property {Platform} platform
 * @property {Record<string, any>} sdk what load.mjs takes from the plugin SDK
 * @property {() => object} config OpenClaw's configuration, as the account in scope sees it
 */

/**
 * What one call of the plugin sends: a unit's payload.
 *
 * @typedef {{ kind: "text" | "media" | "payload", payload: ReplyPayload }} Piece
 * @typedef {{ text?: string, mediaUrl?: string, mediaUrls?: string[], audioAsVoice?: boolean, presentation?: object,
 *   interactive?: object, channelData?: object }} ReplyPayload
 */

/**
 * @typedef {{ platformMessageId: string, kind?: string, threadId?: string, replyToId?: string }} ReceiptPart
 * @typedef {{ messageId?: string, outcome?: string, receipt?: { parts: ReceiptPart[] } }} SendResult
 */

export {};
