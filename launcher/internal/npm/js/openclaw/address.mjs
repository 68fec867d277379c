/** @import { Message } from "../protocol/index.mjs" */
/** @import { Host } from "./types.mjs" */

/**
 * Where a message goes, in the fields that all of a plugin's outbound calls share.
 *
 * @param {Host} host
 * @param {string} accountId
 * @param {Pick<Message, "target" | "relation" | "silent">} message
 */
export function addressOf({ plugin, platform, config }, accountId, { target, relation, silent }) {
  const asked = { threadId: target.threadId || relation?.threadId, replyToId: relation?.replyToId };
  if (platform.repliesToRoot && asked.replyToId) asked.replyToId = asked.threadId ?? asked.replyToId;
  const { threadId, replyToId } = platform.resolvesReplies && asked.replyToId ? plugin.threading.resolveReplyTransport(asked) : asked;
  return {
    cfg: config(),
    channel: platform.name,
    accountId,
    to: platform.to(target),
    threadId,
    replyToId,
    replyToIdSource: replyToId && "explicit",
    silent,
  };
}
