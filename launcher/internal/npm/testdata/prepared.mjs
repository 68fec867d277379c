// An adapter that uses each export of the packed package.

/** @import { Methods } from "conform-adapter" */

import { CallError, Failure, inbound, serve, submit } from "conform-adapter";

/** @type {Methods} */
const methods = {
  initialize: () => ({ name: "packed" }),
  open() {
    console.log("opened");
  },
  async send({ accountId, message, unit }, { signal }) {
    switch (unit.payload.text) {
      case "refuse":
        throw new Failure("slow down", { kind: "rate_limit", sent: "no", retryAfterMs: 5 });
      case "misspeak":
        // @ts-expect-error The types know the classes.
        return inbound({ accountId, message, class: "gossip" }).then(
          () => named("taken"),
          (error) => named(error instanceof CallError ? String(error.code) : error.message),
        );
      default:
        return named((await inbound({ accountId, message: { ...message, payloads: [unit.payload] } }, { signal })).outcome);
    }
  },
  deliver: ({ accountId, message }) => submit({ accountId, message }),
};

/** @param {string} platformMessageId */
const named = (platformMessageId) => ({ parts: [{ platformMessageId }] });

serve(methods);
