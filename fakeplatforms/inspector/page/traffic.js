/** @import { Handover, Request } from "./api.js" */
/** @import { Session } from "./session.js" */
import { clock, find, make, opening, showEach } from "./dom.js";
import { latest } from "./session.js";

const polls = find("polls", HTMLInputElement);
const stages = { offer: "is offered", ack: "acknowledges", miss: "misses" };

/** @param {Session} session */
export function showTraffic(session) {
  const entries = polls.checked ? latest([...session.traffic, ...session.polls]) : session.traffic;
  showEach("traffic", entries.toReversed(), (entry) =>
    make("li", {}, clock(entry.at), ...("endpoint" in entry ? drawRequest(entry, session) : [drawHandover(entry, session)])));
  polls.onchange = () => showTraffic(session);
}

/**
 * @param {Request} r
 * @param {Session} session
 */
function drawRequest(r, session) {
  const troubles = new Set([r.fault !== "error" && r.fault, r.error, r.early && "too early"]);
  const otherBot = r.bot !== session.platform.bots[0].id && session.nameOf(r.bot);
  const gist = [otherBot, r.chat && session.titleOf(r.chat), r.text && opening(r.text)];
  return [
    make("p", {},
      make("code", {}, r.endpoint),
      r.applied && make("span", { className: "applied" }, "applied"),
      r.repeat && make("small", {}, "repeats a key"),
      ...[...troubles].map((trouble) => trouble && make("span", { className: "trouble" }, trouble))),
    make("p", { className: "gist" }, gist.filter(Boolean).join(" · ")),
  ];
}

/**
 * @param {Handover} h
 * @param {Session} session
 */
function drawHandover(h, session) {
  return make("p", { className: "event" },
    `${session.nameOf(h.bot)} ${stages[h.stage]} event ${h.event}, by ${h.via}`,
    h.stage === "offer" && h.offers > 1 && make("span", { className: "trouble" }, `offer ${h.offers}`));
}
