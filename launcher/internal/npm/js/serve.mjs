import { claimStdout as claim, serve } from "./protocol/index.mjs";

export { messageOf } from "./protocol/index.mjs";

export function claimStdout() {
  claim();
  return serve;
}
