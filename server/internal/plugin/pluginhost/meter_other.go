//go:build !linux

package pluginhost

import (
	"os"
	"syscall"
	"time"
)

// Without /proc, only this process is seen, and its peak memory stands for the present.

func processTree(pid int) []int { return []int{pid} }

func ownUsage(pid int) (used syscall.Rusage) {
	if pid == os.Getpid() {
		_ = syscall.Getrusage(syscall.RUSAGE_SELF, &used)
	}
	return used
}

func cpuTime(pid int) time.Duration {
	used := ownUsage(pid)
	return time.Duration(used.Utime.Nano() + used.Stime.Nano())
}

func residentBytes(pid int) int64 { return ownUsage(pid).Maxrss }
