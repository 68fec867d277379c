//go:build unix && !linux

package launcher

import "syscall"

func (g *group) start() error {
	g.leader.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return g.leader.Start()
}

// killRest misses a process that has left the group.
func (g *group) killRest() { g.Kill() }
