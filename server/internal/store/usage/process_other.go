//go:build !linux

package usage

import (
	"os"
	"syscall"
	"time"
)

// Without /proc, only this process is seen, and its peak memory stands for the present.

func processTree(pid int) []int { return []int{pid} }

func own(pid int) (used syscall.Rusage) {
	if pid == os.Getpid() {
		_ = syscall.Getrusage(syscall.RUSAGE_SELF, &used)
	}
	return used
}

func cpuTime(pid int) time.Duration {
	used := own(pid)
	return time.Duration(used.Utime.Nano() + used.Stime.Nano())
}

func residentBytes(pid int) int64 { return own(pid).Maxrss }
