package launcher

import (
	"sync"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// start puts the leader in a job, whose processes end when it is closed, as it is when this one
// ends. If that fails, a kill ends only the leader.
func (g *group) start() error {
	g.leader.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return err
	}
	closeJob := sync.OnceFunc(func() { _ = windows.CloseHandle(job) })
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, _ = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err := g.leader.Start(); err != nil {
		closeJob()
		return err
	}
	g.kill = func() {
		closeJob()
		_ = g.leader.Process.Kill()
	}
	_ = g.leader.Process.WithHandle(func(process uintptr) { _ = windows.AssignProcessToJobObject(job, windows.Handle(process)) })
	return nil
}

// killStrays has none to find, since no process leaves the job.
func (*group) killStrays() {}

// heir has nothing to do here but remove the folder, and is left out.
type heir struct{}

func appointHeir(string, uint64) *heir { return nil }
func (*heir) tell([]int)               {}
func (*heir) inherit()                 {}
