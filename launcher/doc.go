// Package launcher finds an adapter, builds it, and makes a crashsim.Subject of
// it: a folder with a conform.yaml or a Go main package, a Chat SDK adapter or an
// OpenClaw plugin through a bridge, a container, or the built-in QA adapter.
//
// Start at [Prepare]. Every process that it starts is in a group of its own, does
// not outlive this one, and gets an environment with no credentials and no way
// out through a proxy.
package launcher
