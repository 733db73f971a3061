package usage

import (
	"math"
	"os"
	"os/exec"
	"runtime"
	"testing"
	"time"
)

func TestEfficiencyWeighsEachCostAgainstItsPeak(t *testing.T) {
	peaks := Peaks{Elapsed: 100, CPU: 10, Network: 1000, Memory: 50}
	for cost, want := range map[Cost]float64{
		{}: 1, {Elapsed: 100}: 0.7, {CPU: 10}: 0.8, {Memory: 25}: 0.85, {Sent: 100, Received: 400}: 0.9,
		{Elapsed: 100, CPU: 10, Sent: 1, Received: 999, Memory: 50}: 0,
	} {
		if got := cost.Efficiency(peaks); math.Abs(got-want) > 1e-9 {
			t.Errorf("%+v: got %v, want %v", cost, got, want)
		}
	}
}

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
