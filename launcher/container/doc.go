// Package container runs adapters on a Docker engine, with testcontainers-go. It is apart from
// package launcher so that only those who use it compile that.
//
// Start at [Engine]. No engine is contacted until a manifest has a container.
package container
