// The rows of one store of one account, in a file under its stateDir.

import { createHash } from "node:crypto";
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

import { scope } from "../scope.mjs";

/**
 * The file is a log of JSON lines. A write needs no sync, since a crash kills only the process.
 *
 * @template [Row=any]
 */
export class Table {
  #file;
  /** @type {Map<string, string>} */
  #rows = new Map();

  /** @param {string} [file] without one, the rows are only in memory */
  constructor(file) {
    this.#file = file;
    if (!file || !existsSync(file)) return;
    for (const line of readFileSync(file, "utf8").split("\n")) {
      try {
        const [key, row] = JSON.parse(line);
        this.#apply(key, row);
      } catch {
        // A kill cut this write short.
      }
    }
  }

  /**
   * @param {string} key
   * @returns {Row | undefined} a copy
   */
  get(key) {
    const row = this.#rows.get(key);
    return row && JSON.parse(row);
  }

  /** @returns {Row[]} copies, oldest first */
  all() {
    return [...this.#rows.values()].map((row) => JSON.parse(row));
  }

  /**
   * @param {string} key
   * @param {Row} [row] without one, the key is deleted
   */
  set(key, row) {
    // A plugin may still write once its case is over and the folder is gone.
    if (this.#file && existsSync(join(this.#file, ".."))) appendFileSync(this.#file, `\n${JSON.stringify([key, row])}`);
    this.#apply(key, row);
  }

  /**
   * @param {string} key
   * @param {Row} [row]
   */
  #apply(key, row) {
    if (row) this.#rows.set(key, JSON.stringify(row));
    else this.#rows.delete(key);
  }
}

/** @type {Map<string, Table>} */
const ofNoAccount = new Map();

/**
 * Ask at each use: a plugin keeps one handle to a store for all of its accounts.
 *
 * @param {string} name
 */
export function tableNamed(name, account = scope.getStore()) {
  const tables = account?.tables ?? ofNoAccount;
  let table = tables.get(name);
  if (!table) {
    table = new Table(account && join(account.stateDir, `${createHash("sha256").update(name).digest("hex").slice(0, 16)}.jsonl`));
    tables.set(name, table);
  }
  return table;
}
