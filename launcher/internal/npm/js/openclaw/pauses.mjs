// A plugin may space out the starts of the accounts in one process. A run puts hundreds there, each
// of which stands for a gateway of its own.

/** @param {string} owner the class whose timers run out at once */
export function skipPausesOf(owner) {
  globalThis.setTimeout = new Proxy(setTimeout, {
    apply(start, self, [callback, ms, ...rest]) {
      const skipped = ms > 0 && new Error().stack?.includes(`at ${owner}.`);
      return Reflect.apply(start, self, [callback, skipped ? 0 : ms, ...rest]);
    },
  });
}
