// Package rig is what the specs of the fakes share: a world with one bot, and a
// plain HTTP client for it. Call [New] in a BeforeEach.
package rig
