// Gives a plugin an address for pushes: a port to serve by itself, or a route on a stand-in for the gateway's server.

import { once } from "node:events";
import { createServer } from "node:http";

import { handlerAt } from "./listen.mjs";

/**
 * @param {import("./types.mjs").Platform} platform
 * @param {string} accountId
 * @param {(call: () => unknown) => unknown} inScope runs a call for that account
 * @returns {Promise<{ url: string, settings?: object, close?: () => void } | undefined>}
 */
export async function webhookOf({ webhook, route }, accountId, inScope) {
  if (!webhook && !route) return undefined;
  const path = `/events/${accountId}`;
  const server = createServer(async (request, response) => {
    try {
      await inScope(() => (handlerAt(path) ?? (() => response.writeHead(404).end()))(request, response));
    } catch (error) {
      console.error(error);
      response.destroy();
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  const url = `http://127.0.0.1:${port}${path}`;
  if (route) return { url, settings: route(path), close: () => server.close().closeAllConnections() };
  // A plugin's settings take no port 0, so it gets one that was free.
  await once(server.close(), "close");
  return { url, settings: webhook?.(port, path) };
}
