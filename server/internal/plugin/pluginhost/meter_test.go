package pluginhost

import (
	"os"
	"os/exec"
	"runtime"
	"testing"
	"time"
)

func TestTheMeterCountsChildren(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux shows other processes")
	}
	child := exec.CommandContext(t.Context(), "sh", "-c", "while :; do :; done")
	if err := child.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = child.Wait() })
	var meter Meter
	var total time.Duration
	for deadline := time.Now().Add(time.Minute); total < cpuTime(os.Getpid())+50*time.Millisecond; time.Sleep(10 * time.Millisecond) {
		cpu, memory := meter.Read()
		if total += cpu; memory < 1<<20 || time.Now().After(deadline) {
			t.Fatalf("%v and %d bytes", total, memory)
		}
	}
}
