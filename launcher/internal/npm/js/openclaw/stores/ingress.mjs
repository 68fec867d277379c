// OpenClaw's ChannelIngressQueue, in which a plugin records an event before it acknowledges it.

import { randomUUID } from "node:crypto";

import { inbound } from "../../protocol/index.mjs";
import { scope } from "../scope.mjs";
import { promising } from "./keyed.mjs";
import { tableNamed } from "./table.mjs";

/**
 * @typedef {{ token: string, ownerId: string, claimedAt: number }} Claim
 * @typedef {{ id: string, status: string, receivedAt: number, attempts: number, laneKey?: string, claim?: Claim } & Record<string, any>} Row
 * @typedef {string | { id: string, claim?: { token: string } }} Ref
 */

/** @param {string} channelId */
export function openChannelIngressQueue(channelId) {
  const accountId = scope.getStore()?.id ?? "";
  /** @type {import("./table.mjs").Table<Row>} */
  const table = tableNamed("ingress");

  /** @type {(status: string, options?: { limit?: number | "all", orderBy?: string }) => Row[]} */
  function list(status, { limit = "all", orderBy } = {}) {
    const rows = table.all().filter((row) => row.status === status);
    rows.sort((a, b) => (orderBy === "id" ? 0 : a.receivedAt - b.receivedAt) || (a.id < b.id ? -1 : 1));
    return limit === "all" ? rows : rows.slice(0, limit);
  }

  /**
   * Finds a row that is still open, and held under the claim if one is given.
   *
   * @param {Ref} ref
   */
  function find(ref) {
    const { id, claim } = typeof ref === "string" ? { id: ref, claim: undefined } : ref;
    const row = table.get(id);
    return row && (claim ? row.claim?.token === claim.token : row.status === "pending" || row.status === "claimed") ? row : undefined;
  }

  /** @type {(ref: Ref, changes: (row: Row) => object) => boolean} */
  function change(ref, changes) {
    const row = find(ref);
    if (row) table.set(row.id, { ...row, claim: undefined, updatedAt: Date.now(), ...changes(row) });
    return row !== undefined;
  }

  /** @type {(row: Row | undefined, options?: { ownerId?: string }) => Row | null} */
  function claim(row, { ownerId = String(process.pid) } = {}) {
    if (row?.status !== "pending") return null;
    change(row.id, () => ({ status: "claimed", laneKey: row.laneKey, claim: { token: randomUUID(), ownerId, claimedAt: Date.now() } }));
    return table.get(row.id) ?? null;
  }

  /** @type {(ref: Ref, options?: { lastError?: string, releasedAt?: number, recordAttempt?: boolean }) => boolean} */
  function release(ref, { lastError, releasedAt = Date.now(), recordAttempt = true } = {}) {
    return change(ref, (row) => ({
      status: "pending",
      lastError: lastError ?? row.lastError,
      ...(recordAttempt && { attempts: row.attempts + 1, lastAttemptAt: releasedAt }),
    }));
  }

  /** @param {{ staleMs?: number, now?: number, shouldRecover?: (row: Row) => unknown }} options */
  async function recoverStaleClaims({ staleMs = 0, now = Date.now(), shouldRecover = () => true } = {}) {
    let recovered = 0;
    for (const row of list("claimed")) {
      if (Number(row.claim?.claimedAt) <= now - staleMs && (await shouldRecover(row)) && release(row, { releasedAt: now })) recovered++;
    }
    return recovered;
  }

  return promising({
    async enqueue(id, payload, { metadata, laneKey, receivedAt = Date.now() } = {}) {
      // This is the write that a plugin must wait for before it acknowledges, so conform says when it is done.
      await inbound({ accountId, class: "queued", message: { payloads: [{ text: JSON.stringify(payload) }] } });
      const known = table.get(id);
      if (known) return { kind: known.status, duplicate: true, record: known };
      const record = { id, channelId, accountId, queueName: accountId, payload, metadata, laneKey, receivedAt, updatedAt: receivedAt };
      table.set(id, { ...record, attempts: 0, status: "pending" });
      return { kind: "accepted", duplicate: false, record: table.get(id) };
    },

    async claimNext({ staleMs, orderBy, blockedLaneKeys = [], candidateIds, deriveLaneKey, ownerId } = {}) {
      if (staleMs !== undefined) await recoverStaleClaims({ staleMs });
      const candidates = candidateIds && new Set(candidateIds);
      const withLanes = (/** @type {string} */ status) =>
        list(status, { orderBy })
          .filter(({ id }) => !candidates || candidates.has(id))
          .map((row) => ({ ...row, laneKey: row.laneKey ?? deriveLaneKey?.(row) }));
      const blocked = new Set([...blockedLaneKeys, ...(candidates ? withLanes("claimed").map((row) => row.laneKey) : [])]);
      return claim(withLanes("pending").find(({ laneKey }) => !laneKey || !blocked.has(laneKey)), { ownerId });
    },

    listPending: (options) => list("pending", options),
    listClaims: () => list("claimed"),
    claim: (id, options) => claim(table.get(id), options),
    refreshClaim: (ref, { refreshedAt = Date.now() } = {}) => change(ref, (row) => ({ claim: { ...row.claim, claimedAt: refreshedAt } })),
    complete(ref, { metadata, completedAt = Date.now() } = {}) {
      // An id that was never queued is recorded too, by which a plugin keeps out a second name for one event.
      if (typeof ref === "string" && !table.get(ref)) table.set(ref, { id: ref, status: "pending", receivedAt: completedAt, attempts: 0 });
      return change(ref, () => ({ status: "completed", metadata, completedAt }));
    },
    fail: (ref, { reason, message, failedAt = Date.now() }) => change(ref, () => ({ status: "failed", reason, message, failedAt })),
    release,
    recoverStaleClaims,

    delete(ref) {
      const row = ref.claim ? find(ref) : table.get(ref.id ?? ref);
      if (row) table.set(row.id);
      return row !== undefined;
    },
    // Retention is counted in days, and a case in seconds.
    prune: () => 0,
  });
}
