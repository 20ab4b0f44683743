package probe

import (
	"bytes"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

// A server's child can leave its process group. While servers run, this
// process adopts their orphans, and ends them when the last server has stopped.
var orphans struct {
	sync.Mutex
	servers int
	// inherited are the children that were there before, as after a shell's "exec".
	inherited []int
}

// adoptOrphans is called before a server starts, and endOrphans after it has been waited for.
func adoptOrphans(attributes *syscall.SysProcAttr) {
	attributes.Pdeathsig = syscall.SIGKILL
	orphans.Lock()
	defer orphans.Unlock()
	orphans.servers++
	if orphans.servers == 1 {
		orphans.inherited = detachedChildren()
		_ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
	}
}

func endOrphans() {
	orphans.Lock()
	defer orphans.Unlock()
	orphans.servers--
	if orphans.servers > 0 {
		return
	}
	// Ending one makes orphans of its own children.
	for ended := true; ended; {
		ended = false
		for _, pid := range detachedChildren() {
			if !slices.Contains(orphans.inherited, pid) && syscall.Kill(pid, syscall.SIGKILL) == nil {
				_, _ = syscall.Wait4(pid, nil, 0, nil)
				ended = true
			}
		}
	}
	_ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 0, 0, 0, 0)
}

// detachedChildren lists our children in other sessions than ours, as all that stems from a server is.
func detachedChildren() []int {
	self := strconv.Itoa(os.Getpid())
	sid, _ := unix.Getsid(0)
	entries, _ := os.ReadDir("/proc")
	var children []int
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		// The line reads "pid (name) state parent group session ...".
		stat, _ := os.ReadFile("/proc/" + entry.Name() + "/stat")
		fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
		if len(fields) > 3 && fields[1] == self && fields[3] != strconv.Itoa(sid) {
			children = append(children, pid)
		}
	}
	return children
}
