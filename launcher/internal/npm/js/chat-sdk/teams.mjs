import { refused, refusedBy } from "./failure.mjs";

const threadMark = ";messageid=";

/** @type {import("./types.mjs").Platform} */
export const teams = {
  name: "teams",
  factory: "createTeamsAdapter",
  options: ({ token, appId, tenantId }) => ({ appId, appPassword: token, appTenantId: tenantId, appType: "SingleTenant" }),
  // The login and the signing keys ignore this, and reach the fake through conform's proxy.
  endpoint: (baseUrl) => ({ apiUrl: `${baseUrl}/amer/` }),

  threadKind: "nativeThread",
  rawIsPlain: false,
  errorsCarryWait: false,
  takesAttachments: () => false,
  // Outside a personal chat the webhook answers without waiting for a handler.
  ackPolicy: "immediate",
  pushes: true,

  place: ({ id, threadId }, { serviceUrl }) => ({ conversationId: threadId ? id + threadMark + threadId : id, serviceUrl }),
  targetOf({ conversationId }) {
    const [id, threadId] = conversationId.split(threadMark);
    return { id, threadId };
  },
  messageId: (_chat, id) => id,
  platformMessageId: (id) => id,

  parts: ({ id }) => [{ platformMessageId: id || undefined }],
  mayFailHalfPosted: () => false,

  // The adapter wraps the error of Microsoft's client.
  readError: ({ response }) => (response?.status === 412 ? refused("transient") : refusedBy(response?.status)),
};
