/** @import { Excerpt, Platform } from "./api.js" */
import { call } from "./api.js";
import { showChat } from "./chat.js";
import { find, make, showEach } from "./dom.js";
import { showFaults } from "./faults.js";
import { Session } from "./session.js";
import { showTraffic } from "./traffic.js";

/** @param {number} ms */
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** @type {(className: string, textContent: string) => void} */
function showStatus(className, textContent) {
  const status = find("status", HTMLElement);
  if (status.textContent !== textContent) Object.assign(status, { className, textContent });
}

/** @param {Session} session */
function show(session) {
  const { bots, connection } = session.platform;
  if (bots[0].listening) showStatus("good", "The bot has connected");
  else showStatus("", "No bot is listening");
  const settings = Object.entries(connection);
  showEach("connection", settings, ([name, value]) => make("div", {}, make("dt", {}, name), make("dd", {}, value)));
  showChat(session);
  showFaults(session);
  showTraffic(session);
}

/**
 * Shows the platform that the address names, until it is reset.
 * @param {AbortSignal} signal
 */
async function follow(signal) {
  /** @type {{platforms: Platform[]}} */
  const { platforms } = await call("", { signal });
  const chosen = platforms.find(({ platform }) => `#${platform}` === location.hash) ?? platforms[0];
  const tabs = platforms.map(({ platform }) => ({ platform, ariaCurrent: String(platform === chosen.platform) }));
  showEach("platforms", tabs, ({ platform, ariaCurrent }) => make("a", { href: `#${platform}`, ariaCurrent }, platform));

  const session = new Session(chosen);
  show(session);
  for (let shownAt = performance.now(); ; ) {
    // The wait is short, since a new chat, bot or fault makes no entry in the ledger.
    /** @type {Excerpt} */
    const excerpt = await call(`${session.path}/ledger?after=${session.next}&wait=1s`, { signal });
    session.take(excerpt);
    // A flood may never let the page catch up.
    if (excerpt.more && performance.now() - shownAt < 1000) continue;
    session.platform = await call(session.path, { signal });
    if (session.platform.user !== chosen.user) return;
    show(session);
    shownAt = performance.now();
    // A busy bot is drawn ten times a second, and not once an entry.
    await pause(100);
  }
}

for (;;) {
  const leaving = new AbortController();
  window.onhashchange = () => leaving.abort();
  try {
    await follow(leaving.signal);
  } catch (error) {
    if (leaving.signal.aborted) continue;
    console.error(error);
    showStatus("bad", "The inspector does not answer. Trying again");
    await pause(1000);
  }
}
