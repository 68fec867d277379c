// Package adapters is the root of the module that holds the reference adapters.
//
// Each platform's folder is a thin main over an importable package, such as
// matrix/matrixadapter, which is the one to read first. Packages base, richtext, units,
// attachment, transport, listen, lines, ircwire and state hold what they share.
//
// Each platform registers itself with the tests here, in a file of its own. They certify each
// adapter, and then test conform with variants of them: a mutant for every rule, one for each
// bug in docs/bugs.md, and correct ones that are built differently. A variant, like most of
// the adapters, meets only the cases that bear on it. To give each the whole default
// run, on the seeds 1 to 5:
//
//	go test ./adapters -timeout 0 -whole -seeds 5
package adapters
