/** @import { Session } from "./session.js" */
import { call } from "./api.js";
import { attempt, find, make, showEach } from "./dom.js";

const shownFaults = 12;

const form = find("arm", HTMLFormElement);
const effect = find("effect", HTMLSelectElement);
const kind = find("kind", HTMLSelectElement);
const wait = find("wait", HTMLInputElement);

/** @type {Session} */
let session;

/** @param {Session} shown */
export function showFaults(shown) {
  session = shown;
  const { faults, faultEffects, faultKinds } = session.platform;
  showEach("effect", faultEffects, (name) => make("option", {}, name));
  // "none" only lets a request pass, so it makes a poor first choice.
  showEach("kind", [...faultKinds.filter((name) => name !== "none"), "none"], (name) => make("option", {}, name));
  find("waiting", HTMLElement).hidden = !takesWait();
  const rest = faults.length > shownFaults ? [`and ${faults.length - shownFaults} more`] : [];
  showEach("armed", [...faults.slice(0, shownFaults), ...rest], (fault) => make("li", {}, fault));
}

const takesWait = () => session.platform.waitingKinds.includes(kind.value);

/** @param {Parameters<typeof call>[1]} options */
function change(options) {
  attempt(form, async () => {
    const { platform, path } = session;
    platform.faults = (await call(`${path}/faults`, options)).faults;
    showFaults(session);
  });
}

kind.onchange = () => showFaults(session);
find("disarm", HTMLButtonElement).onclick = () => change({ method: "DELETE" });
form.onsubmit = (event) => {
  event.preventDefault();
  change({ body: { faults: [`${effect.value}=${kind.value}${takesWait() ? `:${wait.value.trim()}` : ""}`] } });
};
