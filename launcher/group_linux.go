package launcher

import (
	"bytes"
	"os"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// start marks the leader a second time, since a daemon may drop or overwrite its environment. It
// keeps the limit on file locks, which Linux does not enforce. That alone would not do, as it can
// be set only when the leader is already running.
func (g *group) start() error {
	if err := g.startLeader(syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}); err != nil {
		return err
	}
	_ = unix.Prlimit(g.leader.Process.Pid, unix.RLIMIT_LOCKS, &unix.Rlimit{Cur: g.mark, Max: unix.RLIM_INFINITY}, nil)
	return nil
}

// killStrays looks until it finds no more, since a process may fork before it is killed.
func (g *group) killStrays() {
	seen := map[int]bool{}
	for found := true; found; {
		found = false
		for _, pid := range processIDs() {
			if !seen[pid] && g.marks(pid) {
				_ = syscall.Kill(pid, syscall.SIGKILL)
				found = true
			}
			seen[pid] = true
		}
	}
}

func (g *group) marks(pid int) bool {
	var locks unix.Rlimit
	if unix.Prlimit(pid, unix.RLIMIT_LOCKS, nil, &locks) == nil && locks.Cur/groupsPerJanitor == g.janitor.number {
		return locks.Cur == g.mark
	}
	// An environment is slow to read. If ids have wrapped around, the heir finds what this misses.
	if pid < g.leader.Process.Pid {
		return false
	}
	environment, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/environ")
	return bytes.Contains(environment, []byte(g.variable()))
}

func processIDs() (pids []int) {
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			pids = append(pids, pid)
		}
	}
	return pids
}
