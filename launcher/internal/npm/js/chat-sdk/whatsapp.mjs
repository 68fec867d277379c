import { refused } from "./failure.mjs";

const maxLength = 4096;

/** @type {import("./types.mjs").Platform} */
export const whatsApp = {
  name: "whatsapp",
  factory: "createWhatsAppAdapter",
  options: ({ token, phoneNumberId = "1", appSecret = "unused", verifyToken = "unused" }) => ({ accessToken: token, phoneNumberId, appSecret, verifyToken }),
  endpoint: (apiUrl) => ({ apiUrl }),

  threadKind: "nativeThread",
  maxLength,
  rawIsPlain: false,
  errorsCarryWait: false,
  // It passes on only an HTTPS address, and conform serves files by HTTP.
  takesAttachments: () => false,
  ackPolicy: "immediate",
  pushes: true,
  notDriven: { rooms: "the adapter knows only direct chats", "inbound.mentioned": "WhatsApp has no mentions in a direct chat" },

  place: ({ id }, { phoneNumberId }) => ({ phoneNumberId, userWaId: id }),
  targetOf: ({ userWaId }) => ({ id: userWaId }),
  messageId: (_, id) => id,
  platformMessageId: (id) => id,

  parts: ({ id }) => [{ platformMessageId: id }],
  // Files and long text become several messages.
  mayFailHalfPosted: (message) => Boolean(message.files) || JSON.stringify(message).length > maxLength,
  readError: ({ status }) => (status === 400 ? refused("invalid_payload") : status >= 500 ? { kind: "transient", sent: "maybe" } : undefined),
};
