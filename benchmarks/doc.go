// Package benchmarks has only benchmarks, which measure the built conform command from outside.
// docs/performance.md gives their commands and figures.
package benchmarks
