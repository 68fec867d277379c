// Runs emulate's Slack on the port given. A line on stdin empties its store, and gets a new
// token, since it refuses one after 5,000 requests.
import { createInterface } from "node:readline";
import { createEmulator } from "emulate";

const port = Number(process.argv[2]);
const emulator = await createEmulator({ service: "slack", hostname: "127.0.0.1", port });
let tokens = 0;
const printAccess = () => {
  const connection = { baseUrl: `http://127.0.0.1:${port}`, token: `xoxb-${++tokens}` };
  console.log(JSON.stringify({ platform: "slack", connection, targets: { group: "C000000001" } }));
};

printAccess();
createInterface({ input: process.stdin })
  .on("line", () => {
    emulator.reset();
    printAccess();
  })
  .on("close", () => process.exit());
