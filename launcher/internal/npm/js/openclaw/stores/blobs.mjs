// OpenClaw's PluginBlobStore.

import { openSyncKeyedStore, promising } from "./keyed.mjs";

/** @typedef {(key: string, bytes: Uint8Array, metadata: unknown, lifetime?: { ttlMs?: number }) => unknown} Write */

/** @param {import("./keyed.mjs").Options} options */
export function openBlobStore(options) {
  const store = openSyncKeyedStore({ ...options, namespace: `blobs ${options.namespace}` });
  /** @type {(method: "register" | "registerIfAbsent") => Write} */
  const write = (method) => (key, bytes, metadata, lifetime) =>
    store[method](key, { base64: Buffer.from(bytes).toString("base64"), metadata }, lifetime);

  function entries() {
    return store.entries().map(({ value: { base64, metadata }, ...entry }) => {
      const bytes = Buffer.from(base64, "base64");
      return { ...entry, metadata, bytes, sizeBytes: bytes.length };
    });
  }

  return promising({
    register: write("register"),
    registerIfAbsent: write("registerIfAbsent"),
    lookup: (key) => entries().find((entry) => entry.key === key),
    entries,
    delete: store.delete,
    clear: store.clear,
    // An expired entry is hidden already, and its file goes with the case.
    deleteExpired: () => [],
    deleteExpiredKey: () => undefined,
  });
}
