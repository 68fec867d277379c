package launcher

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"strconv"
	"time"

	"github.com/conform/conform/launcher/internal/program"
)

// localCommand is a program on this machine.
type localCommand struct {
	words []string
	dir   string
}

func (c localCommand) Start(_ context.Context, env []string, stdio program.Stdio) (program.Process, error) {
	defer stdio.Close()
	cmd := exec.Command(c.words[0], c.words[1:]...)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = c.dir, env, ownGroup()
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdio.In, stdio.Out, stdio.Err
	if err := cmd.Start(); err != nil {
		return nil, cannotRun(c.words[0], err)
	}
	return group{cmd}, nil
}

// group is a process and all that it started.
type group struct{ leader *exec.Cmd }

func (g group) Kill()            { killGroup(g.leader.Process) }
func (group) Lag() time.Duration { return 0 }

// Computing implements crashsim.Watched. Only Linux tells, and only the leader's main thread is asked.
func (g group) Computing() bool {
	stat, _ := os.ReadFile("/proc/" + strconv.Itoa(g.leader.Process.Pid) + "/stat")
	// The state follows the program's name, which is in brackets and may hold anything.
	return bytes.HasPrefix(stat[bytes.LastIndexByte(stat, ')')+1:], []byte(" R"))
}

func (g group) Wait() string {
	_ = g.leader.Wait()
	g.Kill()
	return g.leader.ProcessState.String()
}
