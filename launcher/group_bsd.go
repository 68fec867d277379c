//go:build unix && !linux

package launcher

import "syscall"

// dieWithParent has no portable form here. An adapter still ends when its stdin closes.
func dieWithParent(*syscall.SysProcAttr) {}
