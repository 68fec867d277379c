// Package layers has only a spec, which holds the tree to the import directions of
// docs/architecture.md. A new top-level folder needs a row in its table.
package layers
