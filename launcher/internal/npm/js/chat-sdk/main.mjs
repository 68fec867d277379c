// Usage: node main.mjs ROOT PACKAGE_DIR [--check]
//
// Serves the Chat SDK adapter in PACKAGE_DIR. With --check it
// only loads it, and fails with the reason if it cannot be driven.

import { readFileSync } from "node:fs";
import module from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

import { confineToLoopback } from "../loopback.mjs";
import { claimStdout, messageOf } from "../serve.mjs";
import { bridge } from "./bridge.mjs";
import { slack } from "./slack.mjs";
import { telegram } from "./telegram.mjs";

const platforms = [slack, telegram];

const [dir, flag] = process.argv.slice(3);
const serve = claimStdout();
confineToLoopback();

try {
  if (flag === "--check") {
    await load();
    process.exit();
  }
  module.enableCompileCache?.(process.env.CONFORM_CACHE_DIR);
  serve(await load());
  // Node would write the cache on exit, which a killed process never reaches.
  module.flushCompileCache?.();
} catch (error) {
  console.error(messageOf(error));
  process.exit(1);
}

async function load() {
  const { name, version, main, exports } = JSON.parse(readFileSync(join(dir, "package.json"), "utf8"));
  const entry = exports?.["."]?.import ?? main ?? "index.js";
  const exported = await import(pathToFileURL(join(dir, entry)).href).catch((error) => {
    throw new Error(`it does not load on Node.js ${process.version}: ${messageOf(error)}. Try another version of either.`);
  });
  const platform = platforms.find(({ factory }) => typeof exported[factory] === "function");
  if (!platform) throw new Error(whyNotDriven(Object.keys(exported)));
  return bridge({ name, version }, platform, exported[platform.factory]);
}

/** @param {string[]} exportNames */
function whyNotDriven(exportNames) {
  const factory = exportNames.find((exportName) => /^create\w+Adapter$/.test(exportName));
  if (!factory) {
    return "it is not a Chat SDK adapter, since it exports no create…Adapter function. Name one, such as npm:@chat-adapter/slack.";
  }
  const driven = platforms.map((platform) => platform.name).join(" and ");
  return `it exports ${factory}, and the Chat SDK bridge drives only ${driven}. Any other adapter has to speak the adapter protocol itself.`;
}
