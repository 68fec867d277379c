// An echo bot on grammY, with the library's defaults: long polling, and no error handler.
import { Bot } from "grammy";

const bot = new Bot(process.env.CONFORM_TOKEN, { client: { apiRoot: process.env.CONFORM_BASE_URL } });
bot.on("message:text", (ctx) => ctx.reply(`Echo: ${ctx.message.text}`));
await bot.start();
