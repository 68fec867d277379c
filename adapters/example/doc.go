// Package example holds tests to copy. Each certifies an adapter in one call: from a plain Go
// test, or from a Ginkgo suite.
package example
