package launcher

import (
	"os"
	"syscall"
)

func ownGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

// killGroup ends only the leader. Its children end when their stdin closes.
func killGroup(leader *os.Process) { _ = leader.Kill() }
