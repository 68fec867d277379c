package launcher

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/conform/conform/crashsim"
	"github.com/conform/conform/launcher/internal/program"
)

// localCommand is a program on this machine.
type localCommand struct {
	words   []string
	dir     string
	janitor *janitor
}

func (c localCommand) Start(_ context.Context, env []string, stdio program.Stdio) (program.Process, error) {
	defer stdio.Close()
	cmd := exec.Command(c.words[0], c.words[1:]...)
	cmd.Dir, cmd.Env = c.dir, env
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdio.In, stdio.Out, stdio.Err
	return c.janitor.start(cmd)
}

func (*group) Lag() time.Duration { return 0 }

// Usage implements crashsim.Watched. Only Linux tells.
func (g *group) Usage() crashsim.Usage { return usageOfTree(strconv.Itoa(g.leader.Process.Pid)) }

// usageOfTree takes in all that a process has started, for a program behind npm or a shell.
func usageOfTree(pid string) crashsim.Usage {
	usage := usageOfProcess(pid)
	lists, _ := filepath.Glob("/proc/" + pid + "/task/*/children")
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			more := usageOfTree(child)
			usage.Computing, usage.Spent = usage.Computing || more.Computing, usage.Spent+more.Spent
		}
	}
	return usage
}

func usageOfProcess(pid string) (usage crashsim.Usage) {
	const state, userTime, systemTime, tick = 0, 11, 12, 10 * time.Millisecond
	stat, _ := os.ReadFile("/proc/" + pid + "/stat")
	// The fields follow the program's name, which is in brackets and may hold anything.
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	if len(fields) <= systemTime {
		return usage
	}
	user, _ := strconv.Atoi(fields[userTime])
	system, _ := strconv.Atoi(fields[systemTime])
	return crashsim.Usage{Computing: fields[state] == "R", Spent: time.Duration(user+system) * tick}
}

func (g *group) Wait() string {
	_ = g.wait()
	return g.leader.ProcessState.String()
}
