// Carries lines over stdin and stdout.

const { stdout, stderr } = process;
const write = stdout.write.bind(stdout);
let claimed = false;

/**
 * Keeps stdout for the protocol, and sends whatever else is printed there to
 * stderr. serve does so too; call it sooner if an SDK prints while it loads.
 */
export function claimStdout() {
  if (claimed) return;
  claimed = true;
  stdout.write = stderr.write.bind(stderr);
  stdout.on("error", () => process.exit());
}

/** @param {string} line */
export function writeLine(line) {
  write(`${line}\n`);
}

/**
 * Not node:readline, which also ends a line at U+2028.
 *
 * @param {(line: string) => void} receive
 */
export function readLines(receive) {
  let unfinished = "";
  process.stdin.setEncoding("utf8");
  process.stdin.on("data", (chunk) => {
    const lines = String(chunk).split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    for (const line of lines) {
      if (line.trim()) receive(line.trim());
    }
  });
  // An SDK's timers and sockets would keep the process alive.
  process.stdin.on("end", () => setImmediate(() => write("", () => process.exit())));
}
