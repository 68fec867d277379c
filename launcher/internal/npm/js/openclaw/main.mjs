// Usage: node main.mjs ROOT PACKAGE_DIR [--check]
//
// Serves the OpenClaw channel plugin in PACKAGE_DIR, on the openclaw that resolves
// from ROOT. With --check it only loads it, and fails with the reason if it cannot be driven.

import module from "node:module";

import { confineToLoopback } from "../loopback.mjs";
import { claimStdout, messageOf, serve } from "../protocol/index.mjs";
import { bridge } from "./bridge.mjs";
import { load } from "./load.mjs";

const [root, packageDir, flag] = process.argv.slice(2);
claimStdout();
confineToLoopback();
module.enableCompileCache(process.env.CONFORM_CACHE_DIR);

try {
  const methods = bridge(await load(root, packageDir));
  if (flag === "--check") process.exit();
  serve(methods);
  // A plugin loads most of its code on first use, and Node would write the cache
  // only on exit, which a killed process never reaches.
  setInterval(module.flushCompileCache, 1000).unref();
} catch (error) {
  console.error(messageOf(error));
  process.exit(1);
}
