import { readStatus } from "../failure.mjs";

/** @type {import("../types.mjs").Platform} */
export const line = {
  name: "line",
  // The plugin has no setting for its host, so it goes through the proxy.
  endpoint: ({ token, channelSecret }) => ({ channelAccessToken: token, channelSecret }),
  route: (webhookPath) => ({ webhookPath }),
  settings: { dmPolicy: "open", allowFrom: ["*"], groupPolicy: "open", groups: { "*": { requireMention: false } } },
  to: ({ id }) => id,
  threadKind: "nativeThread",
  // Only its text tells which 400 or 429 an answer is.
  readError: ({ status }) => (status === 400 || status === 429 ? { kind: "unknown", sent: "no" } : readStatus(status)),
  hear: ({ To }) => ({ chatId: To.split(":").at(-1) }),
  notDriven: {
    "text.markdown": "the plugin takes Markdown out, since LINE has no formatting",
    "attachments.upload": "LINE takes no upload, and the plugin wants an HTTPS address",
  },
};
