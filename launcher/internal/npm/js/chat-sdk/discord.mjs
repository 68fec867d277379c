import { refusedBy } from "./failure.mjs";

/** The longest wait that a timer takes. */
const forEver = 2 ** 31 - 1;

/** @type {import("./types.mjs").Platform} */
export const discord = {
  name: "discord",
  factory: "createDiscordAdapter",
  options: ({ token, applicationId, publicKey }) => ({ botToken: token, applicationId, publicKey }),
  // Uploads and the gateway listener ignore this, and reach the fake through conform's proxy.
  endpoint: (baseUrl) => ({ apiUrl: `${baseUrl}/api/v10` }),

  threadKind: "nativeThread",
  maxLength: 2000,
  rawIsPlain: false,
  errorsCarryWait: false,
  takesAttachments: () => false,
  ackPolicy: "immediate",
  pushes: true,
  // The listener forwards the gateway's events to the adapter's own webhook.
  connect: (adapter, closing, webhookUrl) => adapter.startGatewayListener({ waitUntil() {} }, forEver, closing, webhookUrl),

  place: ({ kind, id, threadId, spaceId }, { guildId }) => ({ guildId: kind === "direct" ? "@me" : (spaceId ?? guildId), channelId: id, threadId }),
  targetOf: ({ channelId, threadId }) => ({ id: channelId, threadId }),
  messageId: (_channel, id) => id,
  platformMessageId: (id) => id,

  parts: ({ id }) => [{ platformMessageId: id }],
  mayFailHalfPosted: () => false,

  // The adapter calls every HTTP error a network error. Except for an upload, that wraps one with the status.
  readError({ code, originalError, status }) {
    if (code === "NETWORK_ERROR" && !originalError) return { kind: "unknown", sent: "maybe" };
    return refusedBy(status);
  },
};
