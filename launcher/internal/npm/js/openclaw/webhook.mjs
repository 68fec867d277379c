// Picks the address for a plugin that serves a webhook by itself.

import { once } from "node:events";
import { createServer } from "node:net";

const path = "/events";

/**
 * A plugin's settings take no port 0, so a free one is found first.
 *
 * @param {import("./types.mjs").Platform} platform
 */
export async function webhookOf({ webhook }) {
  if (!webhook) return undefined;
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (probe.address());
  await once(probe.close(), "close");
  return { url: `http://127.0.0.1:${port}${path}`, settings: webhook(port, path) };
}
