//go:build unix

package launcher

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

// heirScript keeps the latest list of groups until its stdin closes. Marks are found only on
// Linux, and are looked for again since a process may have forked meanwhile.
const heirScript = `
trap '' HUP INT TERM
groups=
while read -r line; do groups=$line; done
for group in $groups; do kill -s KILL -- "-$group"; done
for round in 1 2 3 4 5; do
	marked=$(grep -ls -e "` + markVariable + `=$2" -e "^Max file locks  *$2" /proc/[0-9]*/environ /proc/[0-9]*/limits)
	[ -n "$marked" ] || break
	for file in $marked; do file=${file#/proc/}; kill -s KILL "${file%/*}"; done
done
rm -rf "$1" || { chmod -R u+rwx "$1"; sleep 1; rm -rf "$1"; }`

// heir is a process that cleans up after this one, which cannot see its own SIGKILL coming. It is
// a shell, since this program may be a user's test, and unfit to be started again. Nil does nothing.
type heir struct {
	shell *exec.Cmd
	stdin io.WriteCloser
}

// appointHeir gives nil on a system with no shell.
func appointHeir(scratch string, janitor uint64) *heir {
	shell := exec.Command("/bin/sh", "-c", heirScript, "conform-cleanup", scratch, strconv.FormatUint(janitor, 10))
	shell.Dir, shell.Env = "/", []string{"PATH=/usr/bin:/bin:" + os.Getenv("PATH")}
	// In a session of its own, it is spared when ours is killed whole.
	shell.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	stdin, err := shell.StdinPipe()
	if err != nil || shell.Start() != nil {
		return nil
	}
	return &heir{shell, stdin}
}

// tell names the leaders of the groups that are running.
func (h *heir) tell(leaders []int) {
	if h == nil {
		return
	}
	var line []byte
	for _, pid := range leaders {
		line = fmt.Append(line, pid, " ")
	}
	_, _ = h.stdin.Write(append(line, '\n'))
}

// inherit has it clean up now, and waits for that.
func (h *heir) inherit() {
	if h != nil {
		_ = h.stdin.Close()
		_ = h.shell.Wait()
	}
}
