// Package lineadapter is the reference adapter for LINE, on its official SDK. Start at [Channel].
//
// It pushes every message under a retry key, and so is exactly-once. [Replying] answers by reply
// token instead, which costs no quota and takes no key.
package lineadapter
