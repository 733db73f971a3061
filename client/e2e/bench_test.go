package e2e

import (
	"fmt"
	"hash/crc32"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/prometheus/procfs"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// loadWeb is endless. A page has about 100 kB, with a menu, scripts, an article of 400 words and 12 links to others.
func loadWeb(b *testing.B, hosts int, latency time.Duration) (w *web, seeds []string) {
	var menu []string
	for i := range 60 {
		menu = append(menu, fmt.Sprint("/section/", i))
	}
	frame := "<nav>" + links(menu...) + "</nav><script>" + strings.Repeat("window.queue.push({slot: 1});", 2000) + "</script>" +
		strings.Repeat(`<div class="box"><span class="label">Share</span></div>`, 600)
	for i := range hosts {
		seeds = append(seeds, fmt.Sprintf("http://host%d.test/", i))
	}
	return alsoServe(b, pages{"*": byRequest(func(r *http.Request) any {
		time.Sleep(latency)
		key, more := r.Host+r.URL.Path, make([]string, 12)
		for i := range more {
			more[i] = fmt.Sprintf("/news/story-%d", crc32.ChecksumIEEE(fmt.Append(nil, key, i))%100_000)
		}
		return retold("Cattle prices at "+key, strings.Repeat(cattle, 2)+prose(key, 12)) + links(more...) + frame
	})}), seeds
}

// reportUsage gives the peak of memory, and the pace of a crawl's second half, when it has got going.
func reportUsage(b *testing.B, db string, isLocal bool) {
	records := decode[furrowv1.Usage](b, furrow(b, "export", "usage", "--db", db).stdout)
	var peak int64
	for _, record := range records {
		peak = max(peak, record.GetMemoryBytes())
	}
	half, cpu := records[len(records)/2:], time.Duration(0)
	for _, record := range half[1:] {
		cpu += record.GetCpu().AsDuration()
	}
	took := half[len(half)-1].GetRecordedAt().AsTime().Sub(half[0].GetRecordedAt().AsTime()).Seconds()
	b.ReportMetric(float64(len(half))/took, "pages/s")
	if isLocal {
		b.ReportMetric(float64(peak>>20), "peak-MiB")
		b.ReportMetric(cpu.Seconds()/took, "busy-cores")
	}
}

// cpuByProcess holds the latest figures of each process, since plugins are gone once their crawl has ended.
type cpuByProcess map[int]processCPU

type processCPU struct {
	program string
	seconds float64
}

// note reads some processes and their plugins.
func (c cpuByProcess) note(b *testing.B, program string, pids ...int) {
	for _, pid := range pids {
		c[pid] = processCPU{program, processFigures(b, pid).CPUTime()}
		for _, child := range childrenOf(b, pid) {
			figures, statErr := child.Stat()
			path, pathErr := child.Executable()
			if statErr == nil && pathErr == nil {
				c[child.PID] = processCPU{strings.TrimPrefix(filepath.Base(path), "furrow-"), figures.CPUTime()}
			}
		}
	}
}

func (c cpuByProcess) report(b *testing.B, pages int) {
	seconds := map[string]float64{}
	for _, process := range c {
		seconds[process.program] += process.seconds
	}
	for program, total := range seconds {
		b.ReportMetric(total*1000/float64(pages), program+"-ms/page")
	}
}

// BenchmarkCrawl counts the CPU of the coordinator with its plugins. With workers, it also gives each program's.
func BenchmarkCrawl(b *testing.B) {
	for _, c := range []struct {
		name                  string
		pages, hosts, workers int
		latency               time.Duration
		gogc                  string
	}{
		{name: "2,000 pages", pages: 2000, hosts: 200},
		{name: "2,000 pages with GOGC at 100", pages: 2000, hosts: 200, gogc: "100"},
		{name: "20,000 pages", pages: 20_000, hosts: 200},
		{name: "1,000 slow hosts", pages: 10_000, hosts: 1000, latency: 200 * time.Millisecond},
		{name: "with workers", pages: 5000, hosts: 200, workers: 2},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.Setenv("GOGC", c.gogc)
			for b.Loop() {
				w, seeds := loadWeb(b, c.hosts, c.latency)
				var flags []string
				if c.workers > 0 {
					flags = []string{"--nats", startBroker(b).url()}
				}
				var workers []int
				for range c.workers {
					workers = append(workers, startWorker(b, w, append(flags, "--concurrency", "64")...).Process.Pid)
				}
				d := startDaemon(b, w, flags...)
				name := d.begin(&settings{Seeds: seeds, Topic: "agrarian", MaxPages: new(int64(c.pages))})
				used := cpuByProcess{}
				for d.get(name).GetState() == furrowv1.CrawlState_CRAWL_STATE_RUNNING {
					if c.workers > 0 {
						used.note(b, "coordinator", d.process.Process.Pid)
						used.note(b, "worker", workers...)
					}
					time.Sleep(200 * time.Millisecond)
				}
				equal(b, "most pages gave an article", d.get(name).GetProgress().GetArticles() > int64(c.pages*9/10), true)
				d.stop(syscall.SIGTERM)
				cpu := d.process.ProcessState.UserTime() + d.process.ProcessState.SystemTime()
				b.ReportMetric(cpu.Seconds()*1000/float64(c.pages), "CPU-ms/page")
				wakeUps := d.process.ProcessState.SysUsage().(*syscall.Rusage).Nvcsw
				b.ReportMetric(float64(wakeUps)/float64(c.pages), "wake-ups/page")
				used.report(b, c.pages)
				reportUsage(b, d.db, c.workers == 0)
			}
		})
	}
}

// BenchmarkIdleWatches gives the memory of all processes once a hundred watches have nothing to do, and their CPU then.
func BenchmarkIdleWatches(b *testing.B) {
	const watches, idle = 100, 10 * time.Second
	for b.Loop() {
		d := startDaemon(b, alsoServe(b, pages{"*": retold("Cattle prices", cattle+prose("a", 4))}))
		for i := range watches {
			name := d.begin(&settings{
				Name: fmt.Sprint("watch", i), Topic: "agrarian", Seeds: []string{fmt.Sprintf("http://host%d.test/a", i)}, Watch: new(true),
			})
			d.waitForArticles(name, 1)
		}
		pid := d.process.Process.Pid
		eventually(b, "every plugin is stopped", func() bool { return len(childrenOf(b, pid)) == 0 })
		before := processFigures(b, pid)
		time.Sleep(idle)
		after := processFigures(b, pid)
		b.ReportMetric(float64(after.ResidentMemory()>>20), "MiB")
		b.ReportMetric((after.CPUTime()-before.CPUTime())/idle.Seconds(), "busy-cores")

		d.stop(syscall.SIGTERM)
		stopped := time.Now()
		d.start()
		b.ReportMetric(time.Since(stopped).Seconds(), "restart-s")
		b.ReportMetric(processFigures(b, d.process.Process.Pid).CPUTime(), "restart-cpu-s")
		b.ReportMetric(float64(len(childrenOf(b, d.process.Process.Pid))), "plugins-after-restart")
	}
}

func processFigures(b *testing.B, pid int) procfs.ProcStat {
	process, err := procfs.NewProc(pid)
	if err != nil {
		b.Skip("this needs Linux's /proc")
	}
	figures, err := process.Stat()
	check(b, err)
	return figures
}

func childrenOf(b *testing.B, pid int) procfs.Procs {
	all, err := procfs.AllProcs()
	if err != nil {
		b.Skip("this needs Linux's /proc")
	}
	return slices.DeleteFunc(all, func(process procfs.Proc) bool {
		figures, err := process.Stat()
		return err != nil || figures.PPID != pid
	})
}
