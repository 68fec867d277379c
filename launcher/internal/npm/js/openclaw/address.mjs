/** @import { Message } from "../protocol/index.mjs" */
/** @import { Host } from "./types.mjs" */

/**
 * Where a message goes, in the fields that all of a plugin's outbound calls share.
 *
 * @param {Host} host
 * @param {string} accountId
 * @param {Pick<Message, "target" | "relation" | "silent">} message
 */
export function addressOf({ platform, config }, accountId, { target, relation, silent }) {
  return {
    cfg: config(),
    channel: platform.name,
    accountId,
    to: platform.to(target),
    threadId: target.threadId || relation?.threadId,
    replyToId: relation?.replyToId,
    replyToIdSource: relation?.replyToId && "explicit",
    silent,
  };
}
