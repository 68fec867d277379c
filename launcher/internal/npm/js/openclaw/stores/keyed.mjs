// OpenClaw's PluginStateKeyedStore. No case comes near a store's size limit, so none is kept.

import { tableNamed } from "./table.mjs";

/** @typedef {{ namespace: string, defaultTtlMs?: number }} Options */
/** @typedef {{ key: string, value: any, createdAt: number, expiresAt?: number }} Entry */
/** @typedef {{ ttlMs?: number }} Lifetime */

/** @param {Options} options */
export function openSyncKeyedStore({ namespace, defaultTtlMs }) {
  /** @returns {import("./table.mjs").Table<Entry>} */
  const table = () => tableNamed(`keyed ${namespace}`);
  const live = (/** @type {Entry | undefined} */ entry) => entry !== undefined && (entry.expiresAt ?? Infinity) > Date.now();

  /** @type {Record<string, (...args: any[]) => any> & { entries: () => Entry[] }} */
  const store = {
    /** @type {(key: string) => any} */
    lookup(key) {
      const entry = table().get(key);
      return live(entry) ? entry?.value : undefined;
    },
    lookupMany: (/** @type {string[]} */ keys) => keys.map((key) => ({ ok: true, value: store.lookup(key) })),
    entries: () => table().all().filter(live),
    count: () => store.entries().length,

    /** @param {{ keyStartInclusive: string, keyEndExclusive: string, limit: number, order?: string }} range */
    entriesInKeyRange({ keyStartInclusive, keyEndExclusive, limit, order }) {
      const found = store.entries().filter(({ key }) => key >= keyStartInclusive && key < keyEndExclusive);
      return found.sort((a, b) => (a.key < b.key === (order === "desc") ? 1 : -1)).slice(0, limit);
    },

    /** @type {(key: string, value: unknown, lifetime?: Lifetime) => void} */
    register(key, value, { ttlMs = defaultTtlMs } = {}) {
      const createdAt = Date.now();
      table().set(key, { key, value, createdAt, expiresAt: ttlMs && createdAt + ttlMs });
    },

    /** @type {(key: string, next: (current: any) => unknown, lifetime?: Lifetime) => boolean} */
    update(key, next, lifetime) {
      const value = next(store.lookup(key));
      if (value !== undefined) store.register(key, value, lifetime);
      return value !== undefined;
    },

    /** @type {(key: string, value: unknown, lifetime?: Lifetime) => boolean} */
    registerIfAbsent: (key, value, lifetime) => store.update(key, () => (store.lookup(key) === undefined ? value : undefined), lifetime),

    /** @type {(key: string, matches: (current: any) => boolean) => boolean} */
    deleteIf(key, matches) {
      const current = store.lookup(key);
      const found = current !== undefined && matches(current);
      if (found) table().set(key);
      return found;
    },
    delete: (/** @type {string} */ key) => store.deleteIf(key, () => true),
    /** @type {(key: string, expected: unknown) => boolean} */
    deleteIfEqual: (key, expected) => store.lookup(key) === expected && store.delete(key),
    clear: () => store.entries().forEach(({ key }) => store.delete(key)),

    /** @param {string} key */
    consume(key) {
      const value = store.lookup(key);
      store.delete(key);
      return value;
    },

    observe: (/** @type {string} */ key) => ({ value: store.lookup(key), comparison: JSON.stringify([store.lookup(key)]) }),

    /** @type {(key: string, comparison: string, intent: Lifetime & { action: string, value?: unknown }) => object} */
    compareAndApply(key, comparison, intent) {
      const current = store.observe(key);
      if (current.comparison !== comparison) return { status: "conflict", current };
      const applied = intent.action === "set" ? store.update(key, () => intent.value, intent) : intent.action === "delete" && store.delete(key);
      return { status: applied ? "applied" : "unchanged" };
    },

    /** @param {{ namespace: string, entries: { sourceKey: string, targetKey: string }[] }} source */
    moveEntriesFrom(source) {
      const from = openSyncKeyedStore(source);
      let moved = 0;
      for (const { sourceKey, targetKey } of source.entries) {
        const value = from.consume(sourceKey);
        if (value === undefined) continue;
        store.registerIfAbsent(targetKey, value);
        moved++;
      }
      return moved;
    },
  };
  return store;
}

/** @param {Options} options */
export function openKeyedStore(options) {
  const store = promising(openSyncKeyedStore(options));
  return { ...store, withCurrent: () => store };
}

/**
 * Gives the same methods as async ones.
 *
 * @param {Record<string, (...args: any[]) => unknown>} methods
 * @returns {Record<string, (...args: any[]) => Promise<any>>}
 */
export function promising(methods) {
  return Object.fromEntries(Object.entries(methods).map(([name, method]) => [name, async (...args) => method(...args)]));
}
