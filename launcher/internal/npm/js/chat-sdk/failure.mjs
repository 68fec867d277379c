// Reads an adapter's error by its fields, never by its text, which no caller could rely on.

/** @import { FailureData, FailureKind } from "../protocol/index.mjs" */
/** @import { Platform } from "./types.mjs" */

import { Failure, messageOf } from "../protocol/index.mjs";

/**
 * The codes of the framework's errors that stand for a definite refusal.
 *
 * @type {Map<unknown, FailureKind>}
 */
const refusals = new Map([
  ["RATE_LIMITED", "rate_limit"],
  ["AUTH_FAILED", "auth"],
  ["PERMISSION_DENIED", "permission"],
  ["NOT_FOUND", "not_found"],
  ["VALIDATION_ERROR", "invalid_payload"],
]);

/** @type {Record<number, FailureKind>} */
const statuses = { 400: "invalid_payload", 401: "auth", 403: "permission", 404: "not_found", 413: "invalid_payload", 429: "rate_limit" };

/**
 * @param {unknown} error
 * @param {Platform} platform
 * @param {boolean} mayFailHalfPosted something may have landed first, and the error does not say
 */
export function failureOf(error, platform, mayFailHalfPosted) {
  const data = read(causesOf(error), platform);
  return new Failure(messageOf(error), mayFailHalfPosted ? { ...data, sent: "maybe" } : data);
}

/**
 * The failure of a call that could not be put to the adapter.
 *
 * @param {string} reason
 */
export function refusal(reason) {
  return new Failure(reason, { kind: "invalid_payload", sent: "no" });
}

/**
 * @param {FailureKind} kind
 * @param {unknown} [waitSeconds]
 * @returns {FailureData}
 */
export function refused(kind, waitSeconds) {
  return { kind, sent: "no", retryAfterMs: typeof waitSeconds === "number" ? waitSeconds * 1000 : undefined };
}

/**
 * The failure that an HTTP status stands for, if it is a definite refusal.
 *
 * @param {number} status
 */
export function refusedBy(status) {
  return statuses[status] ? refused(statuses[status]) : undefined;
}

/**
 * @param {any[]} causes
 * @param {Platform} platform
 * @returns {FailureData}
 */
function read(causes, platform) {
  if (causes.some(({ code }) => code === "ECONNREFUSED")) return refused("transient");
  for (const cause of causes) {
    const kind = refusals.get(cause.code);
    if (kind) return refused(kind, cause.retryAfter);
    const data = platform.readError?.(cause);
    if (data) return data;
  }
  return { kind: causes.some(({ code }) => code === "NETWORK_ERROR") ? "transient" : "unknown", sent: "maybe" };
}

/**
 * The error and those that it wraps, outermost first.
 *
 * @param {any} error
 */
function causesOf(error) {
  const causes = new Set();
  for (let cause = error; cause && !causes.has(cause); cause = cause.cause ?? cause.originalError ?? cause.original) {
    causes.add(cause);
  }
  return [...causes];
}
