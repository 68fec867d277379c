import { readStatus } from "../failure.mjs";

/** @type {import("../types.mjs").Platform} */
export const telegram = {
  name: "telegram",
  endpoint: ({ baseUrl, token }) => ({ apiRoot: baseUrl, botToken: token }),
  settings: { dmPolicy: "open", allowFrom: ["*"], groupPolicy: "open" },
  to: ({ id }) => id,
  threadKind: "topic",
  voice: true,
  readError: ({ error_code: status, parameters }) => readStatus(status, parameters?.retry_after * 1000),
};
