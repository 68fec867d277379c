// Usage: node openclaw-findings.mjs FINDING [STATE_DIR] < served.json
//
// Shows one finding by calling a published plugin with no bridge. served.json holds
// the line that `conform serve --json` prints. Run it where the plugin is installed.

import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

const { platform, connection, targets } = JSON.parse(readFileSync(0, "utf8").split("\n")[0]);
const { baseUrl, token, appToken, userId } = connection;
const state = process.argv[3] ?? mkdtempSync(join(tmpdir(), "openclaw-"));
writeFileSync(join(state, "openclaw.json"), '{"logging": {"level": "silent"}}');
Object.assign(process.env, { OPENCLAW_STATE_DIR: state, SLACK_API_URL: `${baseUrl}/api/`, DISCORD_API_URL: `${baseUrl}/api/v10` });

const [dir, to, settings] = {
  telegram: ["openclaw/dist/extensions/telegram", targets.group, { botToken: token, apiRoot: baseUrl }],
  slack: ["@openclaw/slack/dist", `channel:${targets.group}`, { botToken: token, appToken, requireMention: false }],
  discord: ["@openclaw/discord/dist", `channel:${targets.group}`, { token }],
  matrix: ["@openclaw/matrix/dist", `room:${targets.group}`, { homeserver: baseUrl, accessToken: token, userId, network: { dangerouslyAllowPrivateNetwork: true } }],
}[platform];
const cfg = { channels: { [platform]: { ...settings, groupPolicy: "open", ...(platform === "matrix" && { dm: { policy: "open", allowFrom: ["*"] } }) } } };

const installed = (path) => import(resolve("node_modules", path));
const entry = (await installed(`${dir}/index.js`)).default;
const plugin = entry.loadChannelPlugin();
const runtime = (await installed("openclaw/dist/plugins/runtime/index.js")).createPluginRuntime();
const stores = await installed("openclaw/dist/plugin-sdk/plugin-state-store-runtime.js");
runtime.state.openKeyedStore = (options) => stores.createPluginStateKeyedStore(platform, options);
runtime.state.openSyncKeyedStore = (options) => stores.createPluginStateSyncKeyedStore(platform, options);
entry.setChannelRuntime(runtime);

const send = async (text, more) => (await plugin.message.send[more?.mediaUrl ? "media" : "text"]({ cfg, to, text, ...more })).receipt.parts;
const act = (action, params) =>
  plugin.actions.handleAction({ action, channel: platform, cfg, params: { to, ...params }, conversationReadOrigin: "direct-operator" });
const idOf = async (parts) => (await parts)[0].platformMessageId;
const file = { mediaUrl: join(state, "a.txt"), mediaLocalRoots: [state] };
writeFileSync(file.mediaUrl, "a file");

const findings = {
  send: async () => `${(await send("pong")).length} parts`,

  async "many-fences"() {
    const block = (n) => `\`\`\`\nbegin ${n}\n${"one line of code\n".repeat(6)}end ${n}\n\`\`\``;
    return `${(await send(Array.from({ length: 90 }, (_, n) => block(n)).join("\n"))).length} parts`;
  },

  // It runs until it is killed, with OpenClaw's own queue, sessions and turns. A hook prints what the agent would get.
  async listen() {
    const queues = Object.values(await installed("openclaw/dist/ingress-queue-D-wMlCUi.mjs"));
    const create = queues.find(({ name }) => name === "createChannelIngressQueue");
    runtime.state.openChannelIngressQueue = (options) => create({ ...options, channelId: platform });
    const tap = mkdtempSync(join(tmpdir(), "tap-"));
    writeFileSync(join(tap, "openclaw.plugin.json"), '{"id": "tap", "configSchema": {"type": "object"}}');
    writeFileSync(join(tap, "package.json"), '{"name": "tap", "type": "module", "openclaw": {"extensions": ["./index.js"]}}');
    const hook = '({ content }) => (console.log("heard:", content), { handled: true })';
    writeFileSync(join(tap, "index.js"), `export default { id: "tap", register: (api) => api.on("before_dispatch", ${hook}) };`);
    cfg.plugins = { allow: ["tap"], load: { paths: [tap] }, entries: { tap: { enabled: true } } };
    (await installed("openclaw/dist/plugin-sdk/runtime-config-snapshot.js")).setRuntimeConfigSnapshot(cfg);
    (await installed("openclaw/dist/plugins/loader.js")).loadOpenClawPlugins({ config: cfg, onlyPluginIds: ["tap"] });
    const { log } = console;
    await plugin.gateway.startAccount({
      cfg, accountId: "default", account: await plugin.config.resolveAccount(cfg, "default"), abortSignal: new AbortController().signal,
      runtime: { log, error: log }, channelRuntime: runtime.channel, getStatus: () => ({}), setStatus: ({ connected }) => connected && log("connected"),
    });
  },

  async "reply-to-deleted"() {
    const gone = await idOf(send("question"));
    await act("delete", { messageId: gone });
    const [{ replyToId }] = await send("answer", { replyToId: gone });
    return replyToId === gone && "the receipt answers the deleted message";
  },

  async "upload-thread"() {
    const threadId = await idOf(send("root"));
    const replyToId = await idOf(send("question", { threadId }));
    const [part] = await send("answer", { ...file, threadId, replyToId });
    return part.threadId === replyToId && "the receipt takes the question for the thread";
  },
};

console.log(await findings[process.argv[2]]().then((result) => `ok: ${result}`, (error) => `failed: ${error.message}`));
process.exit();
