package launcher

import "syscall"

// dieWithParent covers the one exit that conform cannot see coming: its own SIGKILL.
func dieWithParent(attributes *syscall.SysProcAttr) { attributes.Pdeathsig = syscall.SIGKILL }
