// Usage: node main.mjs ROOT PACKAGE_DIR [--check]
//
// Serves the Chat SDK adapter in PACKAGE_DIR, with the framework that resolves from
// ROOT. With --check it only loads them, and fails with the reason if it cannot.

import module from "node:module";

import { confineToLoopback } from "../loopback.mjs";
import { claimStdout, messageOf, serve } from "../protocol/index.mjs";
import { bridge } from "./bridge.mjs";
import { load } from "./load.mjs";

const [root, dir, flag] = process.argv.slice(2);
claimStdout();
confineToLoopback();

try {
  module.enableCompileCache?.(process.env.CONFORM_CACHE_DIR);
  const methods = bridge(await load(root, dir));
  if (flag === "--check") process.exit();
  serve(methods);
  // Node would write the cache on exit, which a killed process never reaches.
  module.flushCompileCache?.();
} catch (error) {
  console.error(messageOf(error));
  process.exit(1);
}
