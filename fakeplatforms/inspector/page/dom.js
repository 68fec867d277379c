/** @typedef {Node | string | false | undefined} Child */

/**
 * Makes an element. A string among its children is only ever text.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {Child[]} children
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  for (const child of children) if (child) element.append(child);
  return element;
}

/**
 * @template {HTMLElement} Kind
 * @param {string} id
 * @param {new () => Kind} kind
 */
export function find(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof kind)) throw new Error(`the page has no ${kind.name} #${id}`);
  return element;
}

/** @type {WeakMap<Element, string>} */
const drawnFrom = new WeakMap();

/**
 * Shows one child for each item. A child whose item is unchanged stays, with its focus and selection.
 * @template Item
 * @param {string} id of the parent
 * @param {Item[]} items each of which holds all that its child shows
 * @param {(item: Item) => Element} draw
 */
export function showEach(id, items, draw) {
  const parent = find(id, HTMLElement);
  const old = new Map([...parent.children].map((child) => [drawnFrom.get(child), child]));
  const children = items.map((item) => {
    const source = JSON.stringify(item);
    const child = old.get(source) ?? draw(item);
    old.delete(source);
    drawnFrom.set(child, source);
    return child;
  });
  const kept = new Set(children);
  for (const child of [...parent.children]) if (!kept.has(child)) child.remove();
  children.forEach((child, i) => parent.children[i] === child || parent.insertBefore(child, parent.children[i] ?? null));
}

/**
 * Runs an action, and shows its error in the form that it belongs to.
 * @param {HTMLFormElement} form
 * @param {() => Promise<void>} action
 */
export async function attempt(form, action) {
  const output = form.querySelector("output");
  try {
    await action();
    output?.replaceChildren();
  } catch (error) {
    output?.replaceChildren(/** @type {Error} */ (error).message);
  }
}

/** @param {string} at */
export const clock = (at) => make("time", { dateTime: at, title: at }, new Date(at).toTimeString().slice(0, 8));

/** @param {string} text */
export const opening = (text) => text.replace(/^(.{80}).+$/su, "$1…");
