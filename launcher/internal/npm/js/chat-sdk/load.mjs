// Loads an adapter's package and its framework, or says why it cannot.

/** @import { Kit } from "./types.mjs" */

import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

import { messageOf } from "../protocol/index.mjs";
import { discord } from "./discord.mjs";
import { googleChat } from "./googlechat.mjs";
import { slack } from "./slack.mjs";
import { teams } from "./teams.mjs";
import { telegram } from "./telegram.mjs";
import { whatsApp } from "./whatsapp.mjs";

const platforms = [discord, googleChat, slack, teams, telegram, whatsApp];

/**
 * @param {string} root
 * @param {string} dir
 * @returns {Promise<Kit>}
 */
export async function load(root, dir) {
  const { name, version } = manifestOf(dir);
  const exported = await importPackage(dir, "it");
  const platform = platforms.find(({ factory }) => typeof exported[factory] === "function");
  if (!platform) throw new Error(whyNotDriven(Object.keys(exported)));
  const { Chat, stringifyMarkdown } = await importFramework(root, "chat", ["Chat", "stringifyMarkdown"]);
  const { createMemoryState } = await importFramework(root, "@chat-adapter/state-memory", ["createMemoryState"]);
  return { name, version, platform, createAdapter: exported[platform.factory], Chat, stringifyMarkdown, createMemoryState };
}

/**
 * @param {string} root
 * @param {string} name
 * @param {string[]} functions
 */
async function importFramework(root, name, functions) {
  const mend = `Name an adapter of version 4.41, or in a working copy run \`npm install -D ${name}@4.41\`.`;
  const dir = createRequire(join(root, "package.json"))
    .resolve.paths(name)
    ?.map((modules) => join(modules, name))
    .find((candidate) => existsSync(candidate));
  if (!dir) throw new Error(`${name} is not installed for it. ${mend}`);
  const exported = await importPackage(dir, name);
  const missing = functions.find((wanted) => typeof exported[wanted] !== "function");
  if (missing) throw new Error(`${name} ${manifestOf(dir).version} does not export ${missing}. ${mend}`);
  return exported;
}

/**
 * Node.js resolves an import only from the importing file, and these packages offer nothing to require.
 *
 * @param {string} dir
 * @param {string} subject
 */
async function importPackage(dir, subject) {
  try {
    const { exports, main = "." } = manifestOf(dir);
    const entry = createRequire(import.meta.url).resolve(join(dir, entryIn(exports) ?? main));
    return await import(pathToFileURL(entry).href);
  } catch (cause) {
    const [reason] = messageOf(cause).split("\n");
    throw new Error(`${subject} does not load on Node.js ${process.version}: ${reason}. Try another version of either.`, { cause });
  }
}

/**
 * @param {any} exports
 * @returns {string | undefined}
 */
function entryIn(exports) {
  if (!exports || typeof exports === "string") return exports ?? undefined;
  const chosen = Object.keys(exports).filter((key) => [".", "node", "import", "default", "0"].includes(key));
  return chosen.map((key) => entryIn(exports[key])).find(Boolean);
}

/** @param {string} dir */
function manifestOf(dir) {
  return JSON.parse(readFileSync(join(dir, "package.json"), "utf8"));
}

/** @param {string[]} exportNames */
function whyNotDriven(exportNames) {
  const factory = exportNames.find((exportName) => /^create\w+Adapter$/.test(exportName));
  if (!factory) {
    return "it is not a Chat SDK adapter, since it exports no create…Adapter function. Name one, such as npm:@chat-adapter/slack.";
  }
  const driven = new Intl.ListFormat("en-GB").format(platforms.map((platform) => platform.name));
  return `it exports ${factory}, and the Chat SDK bridge drives only ${driven}. Any other adapter has to speak the adapter protocol itself.`;
}
