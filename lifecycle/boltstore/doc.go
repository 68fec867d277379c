// Package boltstore is a lifecycle.RecordStore in one bbolt file. Start at [Open].
package boltstore
