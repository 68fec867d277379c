package launcher

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/conform/conform/internal/disk"
	"github.com/conform/conform/launcher/internal/program"
)

// A mark is a number of a fixed length: the janitor's digits, and then those of one group.
const (
	leastJanitor     = 100_000_000_000
	groupsPerJanitor = 1_000_000
	markVariable     = "CONFORM_PROCESS"
)

// janitor has a scratch folder and starts commands. Neither outlasts it, or this process,
// however that ends.
type janitor struct {
	scratch string
	number  uint64
	started atomic.Uint64

	mu      sync.Mutex
	leaders []int
	heir    *heir
}

func newJanitor() (*janitor, error) {
	// The path is absolute, since children run in other folders.
	parent, err := filepath.Abs(os.TempDir())
	if err != nil {
		return nil, err
	}
	if err := disk.CheckTemp(parent); err != nil {
		return nil, err
	}
	j := &janitor{number: leastJanitor + rand.Uint64N(9*leastJanitor)}
	if j.scratch, err = os.MkdirTemp(parent, program.ScratchPrefix); err != nil {
		return nil, fmt.Errorf("cannot make a temporary folder: %w. Set TMPDIR to a folder that can be written", err)
	}
	j.heir = appointHeir(j.scratch, j.number)
	return j, nil
}

// close ends what still runs, and removes the folder.
func (j *janitor) close() {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.heir.inherit()
	j.heir = nil
	_ = os.RemoveAll(j.scratch)
}

// start starts a command as the leader of a group. Wait for the group, and not for the command.
func (j *janitor) start(cmd *exec.Cmd) (*group, error) {
	g := &group{janitor: j, leader: cmd, mark: j.number*groupsPerJanitor + j.started.Add(1)%groupsPerJanitor}
	cmd.Env = append(cmd.Environ(), g.variable())
	if err := g.start(); err != nil {
		return nil, cannotRun(cmd.Args[0], err)
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	j.leaders = append(j.leaders, cmd.Process.Pid)
	j.heir.tell(j.leaders)
	return g, nil
}

// forget keeps the heir from killing a later group that has the same id.
func (j *janitor) forget(leader int) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.leaders = slices.DeleteFunc(j.leaders, func(pid int) bool { return pid == leader })
	j.heir.tell(j.leaders)
}

// group is a process and all that it started.
type group struct {
	janitor *janitor
	leader  *exec.Cmd
	// mark is inherited, and so tells a member that has left, as a daemon does.
	mark uint64
	// kill is set by start.
	kill func()
}

// Kill implements program.Process. One that has left the group goes when the leader has.
func (g *group) Kill() { g.kill() }

func (g *group) variable() string { return fmt.Sprint(markVariable, "=", g.mark) }

// wait returns when the leader has ended, and the rest have been killed.
func (g *group) wait() error {
	err := g.leader.Wait()
	g.kill()
	g.killStrays()
	g.janitor.forget(g.leader.Process.Pid)
	return err
}
