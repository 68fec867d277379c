// Stands in for the web framework that a Chat SDK app runs in.

import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";

import { messageOf } from "../protocol/index.mjs";

/**
 * Listens on a free loopback port, and answers as soon as the handler does.
 *
 * @param {(request: Request) => Promise<Response>} handle
 */
export async function serveWebhook(handle) {
  const server = createServer(async (request, response) => {
    try {
      const headers = /** @type {Record<string, string>} */ (request.headers);
      const answer = await handle(new Request(url, { method: "POST", headers, body: await buffer(request) }));
      const body = await answer.text();
      response.writeHead(answer.status, Object.fromEntries(answer.headers)).end(body);
    } catch (error) {
      console.error(messageOf(error));
      response.writeHead(500).end();
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  const url = `http://127.0.0.1:${port}/`;
  return { url, close: () => server.close().closeAllConnections() };
}
