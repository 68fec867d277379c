// An echo bot on Bolt, with the library's defaults. It uses Socket Mode or, given "http", the HTTP receiver.
import { App } from "@slack/bolt";

const { CONFORM_APP_TOKEN, CONFORM_BASE_URL, CONFORM_SIGNING_SECRET, CONFORM_TOKEN, CONFORM_WEBHOOK_PORT } = process.env;
const overHTTP = process.argv[2] === "http";
const receiver = overHTTP ? { signingSecret: CONFORM_SIGNING_SECRET } : { socketMode: true, appToken: CONFORM_APP_TOKEN };

const app = new App({ token: CONFORM_TOKEN, clientOptions: { slackApiUrl: `${CONFORM_BASE_URL}/api/` }, ...receiver });
app.message(async ({ message, say }) => {
  await say(`Echo: ${message.text}`);
});
await app.start(overHTTP ? { host: "127.0.0.1", port: Number(CONFORM_WEBHOOK_PORT) } : undefined);
