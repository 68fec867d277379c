// Package npm makes a published Chat SDK adapter speak the adapter protocol.
//
// [Prepare] installs the package into the user's cache, and gives the command
// that serves it. The bridge that the command runs is in js/, and starts at
// js/chat-sdk/main.mjs. docs/chat-sdk.md says what it drives.
package npm
