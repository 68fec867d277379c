//go:build unix

package launcher

import "syscall"

// startLeader starts the leader in a process group of its own.
func (g *group) startLeader(attributes syscall.SysProcAttr) error {
	attributes.Setpgid = true
	g.leader.SysProcAttr = &attributes
	g.kill = func() { _ = syscall.Kill(-g.leader.Process.Pid, syscall.SIGKILL) }
	return g.leader.Start()
}
