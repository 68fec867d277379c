// Usage: node main.mjs ROOT PACKAGE_DIR [--check]
//
// Serves the OpenClaw channel plugin in PACKAGE_DIR, on the openclaw that resolves
// from ROOT. With --check it only loads it, and fails with the reason if it cannot be driven.

import { confineToLoopback } from "../loopback.mjs";
import { claimStdout, messageOf, serve } from "../protocol/index.mjs";
import { bridge } from "./bridge.mjs";
import { load } from "./load.mjs";
import { speedUpLoading } from "./speed.mjs";

const [root, packageDir, flag] = process.argv.slice(2);
claimStdout();
confineToLoopback();
speedUpLoading(process.env.CONFORM_CACHE_DIR);
// A gateway outlives those that come of an abort or a broken connection.
process.on("unhandledRejection", (error) => console.error("unhandled rejection:", messageOf(error)));

try {
  const methods = bridge(await load(root, packageDir));
  if (flag === "--check") process.exit();
  serve(methods);
} catch (error) {
  console.error(messageOf(error));
  process.exit(1);
}
