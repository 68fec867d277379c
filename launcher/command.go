package launcher

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"github.com/conform/conform/crashsim"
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

// Usage implements crashsim.Watched. Only Linux tells, and only of the leader.
func (g group) Usage() (usage crashsim.Usage) {
	const state, userTime, systemTime, tick = 0, 11, 12, 10 * time.Millisecond
	stat, _ := os.ReadFile("/proc/" + strconv.Itoa(g.leader.Process.Pid) + "/stat")
	// The fields follow the program's name, which is in brackets and may hold anything.
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	if len(fields) <= systemTime {
		return usage
	}
	user, _ := strconv.Atoi(fields[userTime])
	system, _ := strconv.Atoi(fields[systemTime])
	return crashsim.Usage{Computing: fields[state] == "R", Spent: time.Duration(user+system) * tick}
}

func (g group) Wait() string {
	_ = g.leader.Wait()
	g.Kill()
	return g.leader.ProcessState.String()
}
