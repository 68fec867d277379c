//go:build unix

package launcher

import "syscall"

// groupHandle is empty, since a group goes by its leader's id.
type groupHandle struct{}

// Kill implements program.Process. One that has left the group goes when the leader has.
func (g *group) Kill() { _ = syscall.Kill(-g.leader.Process.Pid, syscall.SIGKILL) }
