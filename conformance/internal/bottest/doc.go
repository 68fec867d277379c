// Package bottest holds the specs of conformance.RunBot: small bots in this process, sound and
// faulty, each of which must get its verdict.
package bottest
