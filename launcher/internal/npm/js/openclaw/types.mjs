// The parts of OpenClaw that the bridge uses, and what it must know of a platform.

/** @import { Connection, FailureData, Target } from "../protocol/index.mjs" */

/**
 * @typedef {object} Platform
 * @property {string} name the id of its channel in OpenClaw
 * @property {string} [simulatedAs] conform's id for it, if that is another
 * @property {(connection: Connection) => object} endpoint the settings that lead to the fake; no `config` overrides them
 * @property {(connection: Connection) => Record<string, string>} [environment] the same, where a variable does that
 * @property {(port: number, path: string) => object} [webhook] the settings that have the plugin take pushes there, on 127.0.0.1
 * @property {(path: string) => object} [route] the same, for a plugin that takes them on a route of the gateway's server
 * @property {(connection: Connection, accountId: string) => void} [logIn] stores what an interactive login would have
 * @property {object} settings these open the account to everyone, since conform does the filtering
 * @property {boolean} [readsChannelSettings] whether the plugin looks for an account's settings on the channel itself
 * @property {(target: Target) => string} to
 * @property {"topic" | "nativeThread"} threadKind
 * @property {boolean} [resolvesReplies] whether the plugin counts on the gateway to ask it what a reply in a thread answers
 * @property {boolean} [repliesToRoot] whether the plugin has the gateway answer a thread's root, and never a message in it
 * @property {boolean} [startsToSend] whether the plugin sends only through its receiver's connection
 * @property {boolean} [voice] whether audioAsVoice makes a voice message
 * @property {number} [keyWindowMs] how long a repeated queue id is posted only once, if it is
 * @property {(error: any) => FailureData | undefined} [readError] reads the fields of one error, without its causes;
 *   left out if the plugin's errors have only text
 * @property {(context: InboundContext) => Heard} hear where a message came from, in the ids that a send uses
 * @property {"immediate"} [ackPolicy] where the platform leaves no other
 * @property {RegExp} [workers] the scripts that it runs in a thread for each account
 * @property {string} [staggeredBy] the class that spaces out the starts of its accounts
 * @property {Record<string, string>} [notDriven]
 */

/**
 * @typedef {object} Account
 * @property {string} id
 * @property {Platform} platform
 * @property {string} stateDir
 * @property {object} settings
 * @property {object} config holds this account alone, since a plugin may stagger the starts of several
 * @property {Record<string, string>} environment
 * @property {Map<string, import("./stores/table.mjs").Table>} tables
 * @property {() => Promise<void>} [stopListening]
 * @property {() => void} [closeWebhook]
 */

/**
 * @typedef {object} Host
 * @property {any} plugin a ChannelPlugin
 * @property {Platform} platform
 * @property {Record<string, any>} sdk what load.mjs takes from the plugin SDK
 * @property {boolean} takesTurns whether the bridge knows how this version of OpenClaw runs a turn
 * @property {any} runtime a PluginRuntime
 * @property {() => object} config OpenClaw's configuration, as the account in scope sees it
 * @property {(accounts: Record<string, object>) => object} configWith
 * @property {(accountId: string, settings?: object) => void} share puts an account into the configuration that
 *   a receiver reads from the process, or takes it out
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

/**
 * @typedef {Record<string, any>} InboundContext a FinalizedMsgContext
 * @typedef {{ chatId: string, threadId?: string, messageId?: string }} Heard
 */

export {};
