// The fields of the adapter protocol that a bridge uses. protocol/schema.json has them all.

/**
 * @typedef {{ baseUrl: string, token: string } & Record<string, string>} Connection
 * @typedef {{ id: string, threadId?: string }} Target
 * @typedef {{ target: Target, relation?: { threadId?: string, replyToId?: string } }} Message
 *
 * @typedef {{ kind: string, name?: string, mimeType?: string, url?: string, path?: string }} Attachment
 * @typedef {{ label: string, url?: string, value?: string }} Button
 * @typedef {{ title?: string, text?: string, buttons?: Button[] }} Card
 * @typedef {{ text?: string, format?: string, attachments?: Attachment[], card?: Card }} Payload
 * @typedef {{ payload: Payload }} Unit
 * @typedef {{ platformMessageId?: string, kind?: string, threadId?: string, replyToId?: string }} Part
 *
 * @typedef {"transient" | "rate_limit" | "auth" | "permission" | "not_found" | "invalid_payload" | "unknown"} FailureKind
 * @typedef {{ kind: FailureKind, sent: "no" | "maybe", retryAfterMs?: number }} FailureData
 */

export {};
