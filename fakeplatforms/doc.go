// Package fakeplatforms simulates chat platforms on their real wire protocols.
//
// Start at [Listen], which serves one [Dialect] on loopback. Each test takes a
// [World] of its own from the [Server], points a client at an [Account] in it,
// arms a [Fault] if it wants one, and reads the [Ledger]: every request, what it
// did, and what a human in each chat would see.
//
// This package holds all that platforms share. A package under it, such as qa,
// holds one platform's wire dialect and its [Profile]; package registry lists them.
package fakeplatforms
