// Package state keeps what an adapter must know after a restart, in the account's StateDir.
//
// [Load] and [Save] hold one value, such as a position among events. [Recent] holds the
// latest of many, such as an echo cache.
package state
