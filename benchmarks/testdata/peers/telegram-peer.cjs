// Runs telegram-test-api on the port given. A line on stdin empties its store.
const { createInterface } = require("node:readline");
const TelegramServer = require("telegram-test-api");

const server = new TelegramServer({ host: "127.0.0.1", port: Number(process.argv[2]) });
const access = { platform: "telegram", connection: { baseUrl: server.config.apiURL, token: "1:token" }, targets: { group: "-1002" } };

server.start().then(() => {
  console.log(JSON.stringify(access));
  createInterface({ input: process.stdin })
    .on("line", () => {
      server.storage.botMessages = [];
      console.log(JSON.stringify(access));
    })
    .on("close", () => process.exit());
});
