// Package qa is a plain platform of conform's own, with every ability. It is the
// fixture of the adapter contract, and the platform to use for an adapter whose
// own is not modelled. Its API is in docs/platforms/qa.md.
package qa
