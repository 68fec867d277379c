// Reads a plugin's error by its fields, never by its text, which no caller could rely on.

/** @import { FailureData, FailureKind, Part } from "../protocol/index.mjs" */
/** @import { Platform } from "./types.mjs" */

import { Failure, messageOf } from "../protocol/index.mjs";

/** @type {Record<number, FailureKind>} */
const refusals = { 400: "invalid_payload", 401: "auth", 403: "permission", 404: "not_found", 413: "invalid_payload", 429: "rate_limit" };

/**
 * @param {unknown} error
 * @param {Platform} platform
 * @param {Part[]} [parts] what the plugin reported before it failed
 */
export function failureOf(error, platform, parts = []) {
  const data = read(causesOf(error), platform);
  // A plugin cannot be told to go on from the middle, so "no" would have those parts posted again.
  return new Failure(messageOf(error), parts.length > 0 ? { ...data, sent: "maybe", parts } : data);
}

/**
 * @param {FailureKind} kind
 * @param {number} [retryAfterMs] NaN for none
 * @returns {FailureData}
 */
export function refused(kind, retryAfterMs) {
  return { kind, sent: "no", retryAfterMs: retryAfterMs || undefined };
}

/**
 * @param {unknown} status of the platform's HTTP answer
 * @param {number} [retryAfterMs]
 * @returns {FailureData | undefined}
 */
export function readStatus(status, retryAfterMs) {
  if (typeof status !== "number") return undefined;
  if (status >= 500) return { kind: "transient", sent: "maybe" };
  return refusals[status] && refused(refusals[status], retryAfterMs);
}

/**
 * @param {any[]} causes
 * @param {Platform} platform
 * @returns {FailureData}
 */
function read(causes, platform) {
  if (causes.some(({ code }) => code === "ECONNREFUSED")) return refused("transient");
  const data = causes.map((cause) => platform.readError?.(cause)).find(Boolean);
  const undispatched = causes.find(({ code }) => code === "OPENCLAW_PLATFORM_MESSAGE_NOT_DISPATCHED");
  if (undispatched) return { ...(data ?? { kind: undispatched.retryable ? "transient" : "unknown" }), sent: "no" };
  return data ?? { kind: "unknown", sent: "maybe" };
}

/**
 * The error and those that it wraps, outermost first.
 *
 * @param {any} error
 */
function causesOf(error) {
  const causes = new Set();
  for (let cause = error; cause && !causes.has(cause); cause = cause.cause ?? cause.original ?? cause.error) causes.add(cause);
  return [...causes];
}
