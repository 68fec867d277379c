// Finds a channel plugin and the parts of OpenClaw that host it. OpenClaw's loader
// is not given the plugin: it would refuse stores to one that has no install record.

import { existsSync, mkdtempSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";

import { messageOf } from "../protocol/index.mjs";
import { replaceCore } from "./core/replace.mjs";
import { skipPausesOf } from "./pauses.mjs";
import { discord } from "./platforms/discord.mjs";
import { feishu } from "./platforms/feishu.mjs";
import { imessage } from "./platforms/imessage.mjs";
import { irc } from "./platforms/irc.mjs";
import { line } from "./platforms/line.mjs";
import { matrix } from "./platforms/matrix.mjs";
import { mattermost } from "./platforms/mattermost.mjs";
import { nextcloudTalk } from "./platforms/nextcloud-talk.mjs";
import { nostr } from "./platforms/nostr.mjs";
import { qqbot } from "./platforms/qqbot.mjs";
import { signal } from "./platforms/signal.mjs";
import { slack } from "./platforms/slack.mjs";
import { synologyChat } from "./platforms/synology-chat.mjs";
import { telegram } from "./platforms/telegram.mjs";
import { tlon } from "./platforms/tlon.mjs";
import { twitch } from "./platforms/twitch.mjs";
import { zalo } from "./platforms/zalo.mjs";
import { zaloPersonal } from "./platforms/zalo-personal.mjs";
import { runInline } from "./threads.mjs";

const platforms = [
  discord,
  feishu,
  imessage,
  irc,
  line,
  matrix,
  mattermost,
  nextcloudTalk,
  nostr,
  qqbot,
  signal,
  slack,
  synologyChat,
  telegram,
  tlon,
  twitch,
  zalo,
  zaloPersonal,
];
const knownVersion = "2026.9.6";

/** These bring in all of OpenClaw, so each is loaded when it is first called. */
const gatewayExports = { createPluginRuntime: "dist/plugins/runtime/index.js", loadOpenClawPlugins: "dist/plugins/loader.js" };

const sdkExports = {
  "interactive-runtime": ["renderPresentationForDelivery"],
  "reply-chunking": ["resolveTextChunkLimit"],
  "runtime-config-snapshot": ["setRuntimeConfigSnapshot"],
};

/**
 * @param {string} root
 * @param {string} dir the plugin's package
 */
export async function load(root, dir) {
  const require = createRequire(join(root, "package.json"));
  const core = findCore(require, root);
  const { name, version, openclaw: fields } = packageIn(dir);
  const platform = platformOf(fields?.channel?.id);

  useScratchState();

  const mismatch = (/** @type {string} */ lack) =>
    new Error(`openclaw ${packageIn(core).version} has no ${lack}, which the bridge needs. Run: npm install openclaw@${knownVersion}`);
  /** @type {Record<string, any>} */
  const sdk = {};
  for (const [name, file] of Object.entries(gatewayExports)) {
    if (!existsSync(join(core, file))) throw mismatch(file);
    sdk[name] = (/** @type {object} */ options) => require(join(core, file))[name](options);
  }
  const takesTurns = (await replaceCore(join(core, "dist"))).has("turns");
  if (platform.staggeredBy) skipPausesOf(platform.staggeredBy);
  if (platform.workers) runInline(platform.workers);
  for (const [subpath, names] of Object.entries(sdkExports)) {
    const file = join(core, "dist", "plugin-sdk", `${subpath}.js`);
    const exported = existsSync(file) ? await import(pathToFileURL(file).href) : {};
    for (const name of names) {
      if (!(sdk[name] = exported[name])) throw mismatch(`${name} in plugin-sdk/${subpath}`);
    }
  }
  return { name, version, platform, sdk, takesTurns, ...(await loadEntry(dir, fields)) };
}

/** OpenClaw reads this as it loads, and would otherwise use the state and the log file of a real gateway. */
function useScratchState() {
  const dir = mkdtempSync(join(tmpdir(), "openclaw-"));
  writeFileSync(join(dir, "openclaw.json"), JSON.stringify({ logging: { level: "silent" } }));
  process.env.OPENCLAW_STATE_DIR = dir;
}

/** @param {string} dir */
function packageIn(dir) {
  return JSON.parse(readFileSync(join(dir, "package.json"), "utf8"));
}

/**
 * @param {NodeJS.Require} require
 * @param {string} root
 */
function findCore(require, root) {
  const found = require.resolve.paths("openclaw")?.map((modules) => join(modules, "openclaw", "package.json")).find(existsSync);
  if (!found) throw new Error(`openclaw is not installed in ${root}. Run there: npm install openclaw@${knownVersion}`);
  return realpathSync(dirname(found));
}

/** @param {string} [channelId] */
function platformOf(channelId) {
  if (!channelId) {
    throw new Error("it is not a channel plugin, since its package.json has no openclaw.channel.id. Name one, such as npm:@openclaw/slack.");
  }
  const platform = platforms.find(({ name }) => name === channelId);
  if (platform) return platform;
  const driven = new Intl.ListFormat("en").format(platforms.map(({ name }) => name));
  throw new Error(`it is a plugin for ${channelId}, and the OpenClaw bridge drives only ${driven}.`);
}

/**
 * @param {string} dir
 * @param {{ runtimeExtensions?: string[], extensions?: string[] }} fields
 * @returns {Promise<{ plugin: any, setRuntime: (runtime: object) => void }>}
 */
async function loadEntry(dir, { runtimeExtensions = [], extensions = [] }) {
  const named = [...runtimeExtensions, ...extensions];
  const built = named.flatMap((file) => (/\.[cm]?ts$/.test(file) ? join("dist", file.replace(/ts$/, "js")) : file));
  const file = built.map((file) => join(dir, file)).find(existsSync);
  if (!file) throw new Error(`its entry, ${named[0] ?? "openclaw.extensions"}, is not built. Run in ${dir}: npm run build`);
  let entry, plugin;
  try {
    entry = (await import(pathToFileURL(file).href)).default;
    plugin = entry?.loadChannelPlugin?.() ?? entry?.channelPlugin;
  } catch (error) {
    const mend = "Install the openclaw that it was built for, and its other dependencies: npm install";
    throw new Error(`it does not load: ${messageOf(error).split("\n")[0]}. ${mend}`, { cause: error });
  }
  if (!plugin?.message?.send?.text && !plugin?.outbound?.sendText) {
    throw new Error(`its entry gives no channel that can send text. Try a version that does, such as ${knownVersion}.`);
  }
  return { plugin, setRuntime: (runtime) => entry.setChannelRuntime?.(runtime) };
}
