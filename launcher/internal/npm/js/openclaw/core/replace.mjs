// Puts the functions of this folder in the place of OpenClaw's own. None of a plugin's is replaced.

import { readdirSync, readFileSync } from "node:fs";
import { registerHooks } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

/** Each module here, and how the name of the file that it stands in for begins. */
const stems = { turns: "lifecycle-", sessions: "session-accessor.sqlite-entry-", outbox: "delivery-queue-runtime-" };

/**
 * Call this before anything of OpenClaw's is imported.
 *
 * @param {string} dist the real path of OpenClaw's built files
 * @returns {Promise<Set<string>>} the modules that have a place in this version
 */
export async function replaceCore(dist) {
  const files = readdirSync(dist);
  /** @type {Map<string, string>} */
  const sources = new Map();
  const placed = new Set();
  for (const [name, stem] of Object.entries(stems)) {
    const standIn = new URL(`${name}.mjs`, import.meta.url).href;
    const functions = Object.keys(await import(standIn));
    for (const file of files.filter((file) => file.startsWith(stem))) {
      const url = pathToFileURL(join(dist, file)).href;
      // A file has a hash in its name and exports each function under a letter, as in `send as t`.
      const exported = /^export \{ (.+) \};\s*$/m.exec(readFileSync(new URL(url), "utf8").slice(-4000))?.[1].split(", ") ?? [];
      const replaced = exported.filter((entry) => functions.some((name) => entry.startsWith(`${name} as `)));
      if (replaced.length < functions.length) continue;
      const rest = replaced.length < exported.length ? `export * from ${JSON.stringify(`${url}?original`)};` : "";
      sources.set(url, `export { ${replaced} } from ${JSON.stringify(standIn)}; ${rest}`);
      placed.add(name);
    }
  }
  registerHooks({ load: (url, context, next) => (sources.has(url) ? { format: "module", source: sources.get(url), shortCircuit: true } : next(url, context)) });
  return placed;
}
