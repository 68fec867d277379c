// Package protocol is the adapter protocol: JSON-RPC 2.0, one object a line, on
// an adapter's stdin and stdout. docs/protocol.md describes it, and schema.json
// defines every message.
//
// An adapter written in Go calls [Main]. To drive an adapter written in any
// language, start at [Connect].
//
// The framing is this package's own, since a general JSON-RPC library decodes
// each line several times over and takes nearly four times as long for a call.
package protocol
