package pluginhost

import (
	"os"
	"sync"
	"time"
)

// surveyEvery is how often the processes are listed and their memory is read, which costs far more than their CPU time.
const surveyEvery = time.Second

// Meter measures what this process and all below it use, which are its plugins and the browser.
// It is safe for concurrent use, and its zero value is ready.
type Meter struct {
	// Parent is true if the parent process is Furrow's too.
	Parent bool

	mu         sync.Mutex
	surveyedAt time.Time
	used       map[int]time.Duration
	memory     int64
}

// Read gives the CPU time since the last reading, and the resident memory in bytes.
func (m *Meter) Read() (cpu time.Duration, memory int64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if time.Since(m.surveyedAt) >= surveyEvery {
		pids := processTree(os.Getpid())
		if m.Parent {
			pids = append(pids, os.Getppid())
		}
		used := map[int]time.Duration{}
		m.memory = 0
		for _, pid := range pids {
			used[pid], m.memory = m.used[pid], m.memory+residentBytes(pid)
		}
		m.used, m.surveyedAt = used, time.Now()
	}
	for pid, before := range m.used {
		if now := cpuTime(pid); now > before {
			m.used[pid], cpu = now, cpu+now-before
		}
	}
	return cpu, m.memory
}
