// Package memstore is a lifecycle.RecordStore in memory, for tests and simulations.
// Like a disk, it loses its unsynced writes in a crash. Start at [New].
package memstore
