package pluginhost

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// processTree lists a process and all below it.
func processTree(pid int) []int {
	pids := []int{pid}
	threads, _ := os.ReadDir(fmt.Sprintf("/proc/%d/task", pid))
	for _, thread := range threads {
		children, _ := os.ReadFile(fmt.Sprintf("/proc/%d/task/%s/children", pid, thread.Name())) // it may have ended
		for field := range strings.FieldsSeq(string(children)) {
			if child, err := strconv.Atoi(field); err == nil {
				pids = append(pids, processTree(child)...)
			}
		}
	}
	return pids
}

// cpuTime is zero for a process that has ended.
func cpuTime(pid int) time.Duration {
	const scheduled = 2 // as in clock_getcpuclockid(3)
	var t unix.Timespec
	_ = unix.ClockGettime(int32(^pid<<3|scheduled), &t)
	return time.Duration(t.Nano())
}

func residentBytes(pid int) int64 {
	var size, pages int64
	statm, _ := os.ReadFile(fmt.Sprintf("/proc/%d/statm", pid))
	_, _ = fmt.Sscan(string(statm), &size, &pages)
	return pages * int64(os.Getpagesize())
}
