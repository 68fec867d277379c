// Lists the cases of a cell of the grid, or all that match some words.

/**
 * @typedef {{ text: string, finding?: string }} Note
 * @typedef {{ id: string, status: string, notes?: Note[] }} Case
 * @typedef {{ statuses: string[], marks: Record<string, { Text: string, Tone: string }>, cells: Case[][] }} CaseList
 */

const PAGE = 100;

/** @param {string} selector */
const one = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));
const dialog = /** @type {HTMLDialogElement} */ (one("dialog"));
const filter = /** @type {HTMLInputElement} */ (one("dialog input"));

/** @type {CaseList} Parsed on first use, so that a large report opens at once. */
let data;
/** @type {Case[]} */
let chosen = [];
let limit = PAGE;

/**
 * @param {string} tag
 * @param {Record<string, string>} properties
 * @param {...(Node | string)} children
 */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** @param {Note} note */
function noteElement({ text, finding }) {
  return element("p", {}, finding ? element("a", { href: `#${finding}` }, text) : text);
}

/** @param {Case} listed */
function caseElement({ id, status, notes = [] }) {
  const label = element("span", { className: data.marks[status]?.Tone }, status);
  return element("li", {}, label, element("code", {}, id), ...notes.map(noteElement));
}

function show() {
  const words = filter.value.toLowerCase().split(/\s+/);
  const matching = chosen.filter(({ id, status, notes = [] }) => {
    const text = [id, status, ...notes.map((note) => note.text)].join(" ").toLowerCase();
    return words.every((word) => text.includes(word));
  });
  one("dialog ol").replaceChildren(...matching.slice(0, limit).map(caseElement));
  one("#shown").textContent = matching.length ? `${Math.min(limit, matching.length)} of ${matching.length} shown.` : "No case matches.";
  one("#more").hidden = matching.length <= limit;
}

/** @param {HTMLButtonElement} button a cell, or else the one that lists every case */
function list(button) {
  data ??= JSON.parse(one("#case-data").textContent);
  const cases = button.value ? data.cells[Number(button.value)] : data.cells.flat();
  chosen = cases.toSorted((a, b) => data.statuses.indexOf(a.status) - data.statuses.indexOf(b.status));
  one("#listed").textContent = button.title || "All cases";
  filter.value = "";
  filter.autofocus = !button.value;
  limit = PAGE;
  show();
  dialog.showModal();
}

one("#cases").addEventListener("click", ({ target }) => {
  if (target instanceof HTMLButtonElement) list(target);
});
filter.addEventListener("input", show);
one("#more").addEventListener("click", () => {
  limit += PAGE;
  show();
});
dialog.addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLAnchorElement)) return;
  dialog.close();
  one(target.hash).setAttribute("open", "");
});
