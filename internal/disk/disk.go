// Package disk tells whether a disk is full before a write fails on it. Start at
// [CheckOutput] and [CheckTemp].
package disk

import (
	"fmt"
	"math"
)

const (
	outputMiB = 1
	// tempMiB is well above what an adapter writes at one time, so that one which failed to write,
	// and removed what it had, still leaves less than this.
	tempMiB = 8
	// leastFiles allows for the folders and drafts that are made at one time.
	leastFiles = 32
)

// room is what is free on a disk, and unknown is that of one which does not say.
type room struct{ bytes, files uint64 }

var unknown = room{math.MaxUint64, math.MaxUint64}

// CheckOutput fails if the disk that holds a path is known to have no room for a report.
func CheckOutput(path string) error { return check(path, outputMiB) }

// CheckTemp fails if the disk that holds a temporary folder is known to have no room for a run.
func CheckTemp(path string) error {
	if err := check(path, tempMiB); err != nil {
		return fmt.Errorf("cannot use the temporary folder %s: %w. Make room, or set TMPDIR to a folder on another disk", path, err)
	}
	return nil
}

func check(path string, leastMiB uint64) error {
	switch free := roomAt(path); {
	case free.bytes < leastMiB<<20:
		return fmt.Errorf("its disk is full, with less than %d MiB free", leastMiB)
	case free.files < leastFiles:
		return fmt.Errorf("its disk is full, with room for fewer than %d more files", leastFiles)
	default:
		return nil
	}
}
