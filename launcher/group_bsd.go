//go:build unix && !linux

package launcher

import "syscall"

func (g *group) start() error { return g.startLeader(syscall.SysProcAttr{}) }

// killStrays cannot find a process that has left the group.
func (*group) killStrays() {}
