package launcher

import (
	"sync"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// groupHandle holds a job, whose processes end when it is closed, as it is when this one ends.
type groupHandle struct{ closeJob func() }

// start leaves the leader alone in its group if it cannot be put in a job.
func (g *group) start() error {
	g.leader.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return err
	}
	g.closeJob = sync.OnceFunc(func() { _ = windows.CloseHandle(job) })
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, _ = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err := g.leader.Start(); err != nil {
		g.closeJob()
		return err
	}
	_ = g.leader.Process.WithHandle(func(process uintptr) { _ = windows.AssignProcessToJobObject(job, windows.Handle(process)) })
	return nil
}

// Kill implements program.Process.
func (g *group) Kill() {
	g.closeJob()
	_ = g.leader.Process.Kill()
}

func (g *group) killRest() { g.closeJob() }

// heir has nothing to do here but remove the folder, and is left out.
type heir struct{}

func appointHeir(string, uint64) *heir { return nil }
func (*heir) tell([]int)               {}
func (*heir) inherit()                 {}
