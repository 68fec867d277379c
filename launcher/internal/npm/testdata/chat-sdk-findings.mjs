// Usage: node chat-sdk-findings.mjs FINDING < served.json
//
// Shows one finding by calling a published adapter with no bridge. served.json holds
// the line that `conform serve --json` prints.

import { createHmac } from "node:crypto";
import { readFileSync } from "node:fs";

const { platform, connection, targets } = JSON.parse(readFileSync(0, "utf8").split("\n")[0]);
const { baseUrl, token: botToken, signingSecret, applicationId, publicKey, guildId } = connection;
const sdk = await import(`@chat-adapter/${platform}`);
const literal = (value) => ({ ast: { type: "root", children: [{ type: "paragraph", children: [{ type: "text", value }] }] } });

const platforms = {
  telegram() {
    const adapter = sdk.createTelegramAdapter({ botToken, apiUrl: baseUrl });
    const chat = `telegram:${targets.group}`;
    const post = async (message) => (await adapter.postMessage(chat, message)).id;
    const photo = { type: "image", name: "dot.png", mimeType: "image/png", data: Buffer.from("\x89PNG\r\n\x1a\n", "latin1") };
    return {
      cut: () => post({ raw: "a".repeat(4096) + " the end" }),
      album: () => post({ raw: "", attachments: [photo, photo, photo] }),
      "emptied-code": () => post({ markdown: "```\n" + "7\n".repeat(3000) + "```" }),
      "lost-tail": async () => (await adapter.stream(chat, ReadableStream.from(["if a\\<b then stop"]))).id,
      "lost-link": () => post({ markdown: "[your order](https://shop.example.test/17)" }),
      "any-400": () => post("hello"),
      "reply-thread": async () => adapter.parseMessage((await adapter.reply(chat, await post("question"), "answer")).raw).threadId,
      "mail-mention": async () =>
        sdk.createTelegramAdapter({ botToken, userName: "shopbot" }).parseMessage({ message_id: 1, date: 1, chat: { id: -1 }, text: "help@shopbot.example" }).isMention,
      "same-edit": async () => adapter.editMessage(chat, await post("hello"), "hello"),
    };
  },

  slack() {
    const adapter = sdk.createSlackAdapter({ botToken, signingSecret, apiUrl: `${baseUrl}/api/` });
    const post = async (message) => (await adapter.postMessage(`slack:${targets.group}:`, message)).id;
    return {
      duplicate: () => post("pong"),
      "at-sign": () => post(literal("install @types now")),
      // This is how Slack sends a message in which someone has typed "&lt;b&gt;".
      "twice-unescaped": async () => adapter.parseMessage({ channel: targets.direct, user: "U1", ts: "1.0", text: "a &amp;lt;b&amp;gt; c" }).text,
      async "early-ack"() {
        const { Chat } = await import("chat");
        const { createMemoryState } = await import("@chat-adapter/state-memory");
        const chat = new Chat({ userName: "bot", adapters: { slack: adapter }, state: createMemoryState() });
        const stuck = new Promise((entered) => chat.onDirectMessage(() => new Promise(() => entered())));
        const event = { type: "message", channel: targets.direct, channel_type: "im", user: "U1", username: "alice", text: "ping", ts: "1.0" };
        const [body, now] = [JSON.stringify({ type: "event_callback", event }), Math.floor(Date.now() / 1000)];
        const signature = "v0=" + createHmac("sha256", signingSecret).update(`v0:${now}:${body}`).digest("hex");
        const headers = { "x-slack-request-timestamp": now, "x-slack-signature": signature };
        const [response] = await Promise.all([chat.webhooks.slack(new Request(baseUrl, { method: "POST", headers, body })), stuck]);
        return `${response.status} while the handler runs`;
      },
    };
  },

  discord() {
    const adapter = sdk.createDiscordAdapter({ botToken, applicationId, publicKey, apiUrl: `${baseUrl}/api/v10` });
    const post = (message) => adapter.postMessage(`discord:${guildId}:${targets.group}`, message);
    return {
      cut: async () => (await post({ raw: "a".repeat(2000) + " the end" })).id,
      markup: async () => (await post(literal("*stars* and `ticks`"))).id,
      everyone: async () => `mention_everyone: ${(await post(literal("tell @everyone"))).raw.mention_everyone}`,
      "upload-host"() {
        // The request is only shown, and never made.
        globalThis.fetch = (url) => Promise.reject(new Error(`would fetch ${url}`));
        return post({ raw: "", files: [{ filename: "a.txt", data: Buffer.from("a") }] });
      },
    };
  },
};

console.log(await platforms[platform]()[process.argv[2]]().then((result) => `ok: ${result}`, (error) => `failed: ${error.code}: ${error.message}`));
