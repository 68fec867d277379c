// Package adapters is the root of the module that holds the reference adapters.
//
// Each platform's folder is a thin main over an importable package, such as
// matrix/matrixadapter; richtext, units, attachment and transport hold what they
// share. The tests here certify each adapter, and give every rule a mutant of one.
package adapters
