import { refusedBy } from "./failure.mjs";

/** @type {import("./types.mjs").Platform} */
export const googleChat = {
  name: "googlechat",
  factory: "createGoogleChatAdapter",
  options: ({ serviceAccount = "{}", botUser, projectNumber = "1" }) => ({
    credentials: JSON.parse(serviceAccount),
    botUserId: botUser,
    googleChatProjectNumber: projectNumber,
    workspaceAddOnServiceAccountEmail: `service-${projectNumber}@gcp-sa-gsuiteaddons.iam.gserviceaccount.com`,
  }),
  // The token and the signing keys ignore this, and reach the fake through conform's proxy.
  endpoint: (baseUrl) => ({ apiUrl: `${baseUrl}/` }),

  threadKind: "nativeThread",
  // A message holds 32,000 bytes, and a character takes up to four.
  maxLength: 8000,
  rawIsPlain: false,
  errorsCarryWait: false,
  takesAttachments: () => false,
  // The webhook answers without waiting for a handler.
  ackPolicy: "immediate",
  pushes: true,
  // The adapter reads only an add-on's events, whose tokens name the webhook. Its port is not known until it listens.
  advertise(adapter, webhookUrl) {
    adapter.endpointUrl = webhookUrl;
    return `${webhookUrl}#add-on`;
  },

  place: ({ kind, id, threadId }) => ({ spaceName: id, threadName: threadId, isDM: kind === "direct" }),
  targetOf: ({ spaceName, threadName }) => ({ id: spaceName, threadId: threadName }),
  messageId: (_space, name) => name,
  platformMessageId: (name) => name,

  parts: ({ id }) => [{ platformMessageId: id || undefined }],
  mayFailHalfPosted: () => false,

  // The adapter passes on the errors of Google's own client.
  readError: ({ status }) => refusedBy(status),
};
