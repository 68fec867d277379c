/** @import { FailureData, FailureKind, Part } from "../protocol/index.mjs" */
/** @import { Platform } from "./types.mjs" */

import { refused } from "./failure.mjs";

/** @type {Platform} */
export const slack = {
  name: "slack",
  factory: "createSlackAdapter",
  options: ({ token, signingSecret }) => ({ botToken: token, signingSecret }),
  endpoint: (baseUrl) => ({ apiUrl: `${baseUrl}/api/` }),

  threadKind: "nativeThread",
  // Text goes as markdown, of which Slack takes 12,000 characters, and escapes can double it.
  maxLength: 6000,
  rawIsPlain: false,
  // Only with rejectRateLimitedCalls, and config comes after capabilities are declared.
  errorsCarryWait: false,
  takesAttachments: () => false,
  // The webhook answers without waiting for a handler.
  ackPolicy: "immediate",
  pushes: true,

  place: ({ id, threadId = "" }) => ({ channel: id, threadTs: threadId }),
  targetOf: ({ channel, threadTs }) => ({ id: channel, threadId: threadTs || undefined }),
  messageId: (_channel, ts) => ts,
  platformMessageId: (ts) => ts,

  // Files go first, in a message that Slack gives no id for. Where no text
  // follows them, the result's id is one that the adapter made up.
  parts({ id }, { files, raw, markdown, ast, card }) {
    /** @type {Part} */
    const posted = { platformMessageId: id, kind: card ? "card" : "text" };
    if (!files) return [posted];
    return raw || markdown || ast || card ? [{ kind: "media" }, posted] : [{ kind: "media" }];
  },
  // The error does not say which of an upload's requests it is from, or whether that was a retry.
  mayFailHalfPosted: (message) => Boolean(message.files),

  // The adapter passes on the errors of Slack's own client.
  readError({ code, data, statusCode, retryAfter }) {
    switch (code) {
      case "slack_webapi_platform_error":
        return readErrorCode(data?.error ?? "");
      case "slack_webapi_rate_limited_error":
        return refused("rate_limit", retryAfter);
      case "slack_webapi_http_error":
        return { kind: statusCode >= 500 ? "transient" : "unknown", sent: "maybe" };
      case "slack_webapi_request_error":
        return { kind: "transient", sent: "maybe" };
      default:
        return undefined;
    }
  },
};

/** Slack may give these after it has applied the request. */
const ambiguous = /^(internal_error|fatal_error|request_timeout)$/;

/**
 * The first match wins.
 *
 * @type {[FailureKind, RegExp][]}
 */
const kinds = [
  ["transient", /^service_unavailable$/],
  ["rate_limit", /^rate_?limited$/],
  ["auth", /^(not_authed|invalid_auth|account_inactive|token_revoked|token_expired)$/],
  ["permission", /^(missing_scope|no_permission|not_in_channel|is_archived|edit_window_closed|cant_\w+|restricted_action\w*|\w*access_denied)$/],
  ["not_found", /_not_found$/],
  ["invalid_payload", /^(no_text|markdown_text_conflict|invalid_\w+|too_many_\w+|\w+_too_long)$/],
  ["unknown", /^[a-z0-9_]+$/],
];

/**
 * @param {string} code the client puts a body that is not JSON here too, which proves nothing
 * @returns {FailureData | undefined}
 */
function readErrorCode(code) {
  if (ambiguous.test(code)) return { kind: "transient", sent: "maybe" };
  const match = kinds.find(([, pattern]) => pattern.test(code));
  return match && refused(match[0]);
}
