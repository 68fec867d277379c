// Package npm makes a Chat SDK adapter or an OpenClaw channel plugin speak the
// adapter protocol.
//
// [Install] fetches a published package into the user's cache, and [WorkingCopy]
// takes one from a folder. Each gives the [Bridge] that serves it. The bridges are
// in js/, and each starts at its main.mjs.
package npm
