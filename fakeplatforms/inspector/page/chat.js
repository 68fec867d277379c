/** @import { Message } from "./api.js" */
/** @import { Session } from "./session.js" */
import { call } from "./api.js";
import { attempt, clock, find, make, opening, showEach } from "./dom.js";

const list = find("messages", HTMLOListElement);
const form = find("say", HTMLFormElement);
const text = find("text", HTMLTextAreaElement);
const from = find("from", HTMLSelectElement);
const mention = find("mention", HTMLInputElement);
const opens = find("opens", HTMLInputElement);

/** @type {Session} */
let session;

/** @param {Session} shown */
export function showChat(shown) {
  session = shown;
  const { chat, thread, platform, answering } = session;
  showEach("places", platform.chats.flatMap(placesOf), drawPlace);
  const heading = [session.titleOf(chat.id) + (thread && ` › ${threadTitle(chat.id, thread)}`), thread || chat.id];
  showEach("place", [heading], ([title, id]) => make("span", {}, title, make("code", {}, id)));

  const atEnd = list.scrollHeight - list.scrollTop - list.clientHeight < 40;
  const all = session.messagesOf(chat.id);
  const here = all.filter((m) => isIn(thread, m)).map((m) => ({
    ...m,
    quote: m.quote ?? (m.replyTo && gistOf(m.chat, m.replyTo)),
    inThread: thread ? 0 : countIn(m.id, all),
  }));
  showEach("messages", here, drawMessage);
  if (atEnd) list.scrollTop = list.scrollHeight;

  const speakers = [platform.user, ...platform.bots.slice(1).map((bot) => bot.id)];
  showEach("from", speakers, (id) => make("option", { value: id }, `As ${session.nameOf(id)}`));
  find("opening", HTMLElement).hidden = !mayOpenThread();
  find("replying", HTMLElement).hidden = !answering;
  find("answered", HTMLElement).textContent = answering ? `Replying to ${opening(answering.text)}` : "";
}

/**
 * A thread's first message shows both in the thread and in its chat.
 * @param {string} thread
 * @param {Message} message
 */
const isIn = (thread, message) => (message.thread ?? "") === thread || message.id === thread;

/** @type {(thread: string, messages: Message[]) => number} */
const countIn = (thread, messages) => messages.filter((m) => (m.thread ?? "") === thread).length;

const mayOpenThread = () => session.chat.kind === "forum" && !session.thread && !session.answering;

/** @type {(chat: string, id: string) => string} */
const gistOf = (chat, id) => opening(session.messages.get(chat)?.get(id)?.text || `Message ${id}`);

/** @type {(chat: string, id: string) => string} */
const threadTitle = (chat, id) => (session.messages.get(chat)?.has(id) ? gistOf(chat, id) : `Thread ${id}`);

/** @param {Session["chat"]} chat */
function placesOf(chat) {
  const messages = session.messagesOf(chat.id);
  const threads = new Set(["", ...messages.map((m) => (m.opensThread ? m.id : (m.thread ?? "")))]);
  return [...threads].map((thread) => ({
    chat,
    thread,
    title: thread ? threadTitle(chat.id, thread) : session.titleOf(chat.id),
    count: countIn(thread, messages),
    current: chat.id === session.chat.id && thread === session.thread,
  }));
}

/** @param {ReturnType<typeof placesOf>[number]} place */
function drawPlace({ chat, thread, title, count, current }) {
  const properties = { className: thread && "thread", ariaCurrent: String(current), onclick: () => enter(chat, thread) };
  return make("button", properties, make("span", {}, title), count > 0 && make("small", {}, String(count)));
}

/** @type {(chat: Session["chat"], thread: string) => void} */
function enter(chat, thread) {
  showChat(Object.assign(session, { chat, thread, answering: undefined }));
  list.scrollTop = list.scrollHeight;
}

/** @param {Message & {inThread: number}} m */
function drawMessage(m) {
  const notes = /** @type {const} */ (["edited", "deleted", "silent", "streaming"]).filter((note) => m[note]);
  const mentions = (m.mentions ?? []).map((id) => make("span", { className: "mention" }, `@${session.nameOf(id)} `));
  const attached = [...(m.files ?? []).map((name) => `File: ${name}`), ...(m.links ?? []).map((url) => `Link: ${url}`)];
  return make("li", { className: `${m.fromBot ? "bot" : "user"} ${m.deleted ? "deleted" : ""}` },
    make("p", { className: "byline" },
      make("b", { title: `${m.sender}, message ${m.id}` }, session.nameOf(m.sender)),
      clock(m.at),
      ...notes.map((note) => make("small", {}, note)),
      !m.deleted && make("button", { className: "plain", onclick: () => answer(m) }, "Reply")),
    make("div", { className: "bubble" },
      m.quote && make("p", { className: "quoted" }, m.quote),
      make("p", { className: "text" }, ...mentions, m.text),
      ...attached.map((line) => make("p", { className: "attached" }, line))),
    m.inThread > 0 && make("button", { className: "plain", onclick: () => enter(session.chat, m.id) }, `${m.inThread} in the thread`));
}

/** @param {Message} [message] */
function answer(message) {
  showChat(Object.assign(session, { answering: message }));
  text.focus();
}

async function say() {
  const body = {
    chat: session.chat.id, thread: session.thread, replyTo: session.answering?.id, opensThread: opens.checked && mayOpenThread(),
    from: from.value, mention: mention.checked, text: text.value,
  };
  // Emptied at once, so that a second Enter does not send it again.
  text.value = "";
  try {
    /** @type {Message} */
    const said = await call(`${session.path}/messages`, { body });
    opens.checked = false;
    enter(session.chat, said.opensThread ? said.id : (said.thread ?? ""));
  } catch (error) {
    text.value = body.text + text.value;
    throw error;
  }
}

find("unreply", HTMLButtonElement).onclick = () => answer();
form.onsubmit = (event) => {
  event.preventDefault();
  attempt(form, say);
};
text.onkeydown = (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  form.requestSubmit();
};
