// The calls that conform makes.

/** @import { Connection, Description, Message, Part, Receipt, Target, Unit } from "./types.mjs" */

/**
 * The signal aborts when conform stops waiting for the answer.
 *
 * @template Params, Result
 * @typedef {(params: Params, call: { signal: AbortSignal }) => Result | Promise<Result>} Method
 */

/** @typedef {{ accountId: string, connection: Connection, stateDir: string, config: Record<string, any>, receive: boolean }} Open */
/** @typedef {{ accountId: string, message: Message, fallback: boolean }} Render */
/** @typedef {{ accountId: string, message: Message, idempotencyKey: string }} Deliver */
/** @typedef {Deliver & { unit: Unit, attempt: number, landed: Part[] }} Send */
/** @typedef {Send & { since: number }} Reconcile */
/** @typedef {Deliver & { part: Part, unit: Unit }} Edit */
/** @typedef {{ accountId: string, target: Target, part: Part, idempotencyKey: string }} Delete */
/** @typedef {Deliver & { state: any, text?: string, units?: Unit[], reason?: string }} Live */
/** @typedef {{ accountId: string, message: Message, receipt: Receipt }} Hook */

/** @typedef {{ units: Unit[], atomicity?: "all_or_retry_remaining" | "best_effort_parts" }} Rendered */
/** @typedef {{ parts: Part[] }} Sent */
/** @typedef {{ status: "sent" | "partial" | "not_sent" | "unresolved", parts?: Part[] }} Reconciled */

/**
 * @typedef {{
 *   initialize: Method<{ protocolVersion: number, platform?: string }, Description>,
 *   open: Method<Open, { webhookUrl?: string } | void>,
 *   send: Method<Send, Sent>,
 *   render?: Method<Render, Rendered>,
 *   reconcile?: Method<Reconcile, Reconciled>,
 *   edit?: Method<Edit, Sent>,
 *   delete?: Method<Delete, void>,
 *   "live.begin"?: Method<Live, { state?: any } | void>,
 *   "live.update"?: Method<Live, { state?: any } | void>,
 *   "live.finalize"?: Method<Live, Sent>,
 *   "live.cancel"?: Method<Live, void>,
 *   deliver?: Method<Deliver, Sent>,
 *   afterSendSuccess?: Method<Hook, void>,
 *   afterCommit?: Method<Hook, void>,
 *   close?: Method<{ accountId: string }, void>,
 * }} Methods
 */

export {};
