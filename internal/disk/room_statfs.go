//go:build linux || darwin || freebsd

package disk

import "syscall"

func roomAt(path string) room {
	free := unknown
	var disk syscall.Statfs_t
	if syscall.Statfs(path, &disk) != nil {
		return free
	}
	// A file system with no fixed size gives zero for it. The fields' types differ between systems.
	if disk.Blocks > 0 {
		free.bytes = uint64(max(disk.Bavail, 0)) * uint64(disk.Bsize) //nolint:unconvert // See above.
	}
	if disk.Files > 0 {
		free.files = uint64(disk.Ffree) //nolint:unconvert // See above.
	}
	return free
}
