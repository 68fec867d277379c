// A bot that asks a model by each call of OpenAI's own client, and answers only if all say the same.
// Given "hosted", it leaves the client to its hard-coded host.
import assert from "node:assert/strict";
import { Bot } from "grammy";
import OpenAI from "openai";

if (process.argv[2] === "hosted") delete process.env.OPENAI_BASE_URL;
const { chat, models, responses } = new OpenAI({ maxRetries: 0 });
const model = (await models.list()).data[0].id;

/** @param {string} input */
async function ask(input) {
  const messages = [{ role: "user", content: input }];
  const answers = await Promise.all([
    chat.completions.create({ model, messages }).then((completion) => completion.choices[0].message.content),
    chat.completions.stream({ model, messages, stream_options: { include_usage: true } }).finalContent(),
    responses.create({ model, input }).then((response) => response.output_text),
    responses.stream({ model, input: messages }).finalResponse().then((response) => response.output_text),
  ]);
  for (const answer of answers) assert.equal(answer, answers[0]);
  return answers[0];
}

const bot = new Bot(process.env.CONFORM_TOKEN, { client: { apiRoot: process.env.CONFORM_BASE_URL } });
bot.on("message:text", async (ctx) => ctx.reply(await ask(ctx.message.text)));
await bot.start();
