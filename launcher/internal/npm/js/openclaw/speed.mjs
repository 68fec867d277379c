// OpenClaw is thousands of modules, and every crash loads them again.

import module from "node:module";
import v8 from "node:v8";

/** @param {string} [cacheDir] */
export function speedUpLoading(cacheDir) {
  // Nearly all that loading allocates stays, so small collections only copy it about.
  v8.setFlagsFromString("--semi-space-growth-factor=16");
  module.enableCompileCache(cacheDir);
  // A plugin loads much of its code on first use, and Node would write the cache
  // only on exit, which a killed process never reaches.
  setInterval(module.flushCompileCache, 1000).unref();

  // Node resolves a specifier anew for each module that imports it, though only its folder matters.
  /** @type {Map<string, import("node:module").ResolveFnOutput>} */
  const resolved = new Map();
  module.registerHooks({
    resolve(specifier, context, next) {
      const { parentURL = "", conditions, importAttributes } = context;
      const key = `${parentURL.slice(0, parentURL.lastIndexOf("/"))} ${specifier} ${conditions} ${importAttributes?.type}`;
      const found = resolved.get(key) ?? { ...next(specifier, context), shortCircuit: true };
      resolved.set(key, found);
      return found;
    },
  });
}
