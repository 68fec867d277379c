// Package zalopersonaladapter is the reference adapter for a personal Zalo account. Start at [Channel].
//
// Zalo publishes no API for one, so this speaks as the library zca-js does. It is at-most-once
// both ways: a send has no key, and the socket replays nothing.
package zalopersonaladapter
