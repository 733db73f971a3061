//go:build unix

package extract_test

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"
	"time"

	"golang.org/x/net/html"

	"github.com/furrow/furrow/plugins/internal/extract"
	. "github.com/furrow/furrow/plugins/internal/extract/extracttest"
	"github.com/furrow/furrow/plugins/internal/topic"
	"github.com/furrow/furrow/plugins/sdk"
)

// BenchmarkAgainstBareParse reports the CPU of extraction with links as a multiple of that of html.Parse.
// The two take turns, so that a busy machine slows both alike, and each pays for its own garbage.
func BenchmarkAgainstBareParse(b *testing.B) {
	pages, extractor := benchmarkPages(b), extract.New(&topic.Topic{})
	var parsing, extracting time.Duration
	for b.Loop() {
		parsing += cpuTime(b, func() {
			for _, page := range pages {
				_, _ = html.Parse(bytes.NewReader(page)) // it refuses pages that are nested too deeply
			}
		})
		extracting += cpuTime(b, func() { extractAll(b, extractor, pages) })
	}
	perPage := 1000 / float64(b.N*len(pages))
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(parsing.Seconds()*perPage, "parse-ms/page")
	b.ReportMetric(extracting.Seconds()*perPage, "extract-ms/page")
	b.ReportMetric(extracting.Seconds()/parsing.Seconds(), "parses")
}

// BenchmarkExtract is extraction alone, for profiles.
func BenchmarkExtract(b *testing.B) {
	pages, extractor := benchmarkPages(b), extract.New(&topic.Topic{})
	b.ReportAllocs()
	for b.Loop() {
		extractAll(b, extractor, pages)
	}
	b.ReportMetric(float64(len(pages)), "pages/op")
}

func extractAll(b *testing.B, extractor *extract.Extractor, pages [][]byte) {
	for _, page := range pages {
		if _, err := extractor.Extract(b.Context(), sdk.Source{URL: "https://farm.test/news/story", HTML: page}); err != nil {
			b.Fatal(err)
		}
	}
}

// cpuTime is what the whole process spends on some work and on collecting its garbage.
func cpuTime(b *testing.B, work func()) time.Duration {
	used := func() time.Duration {
		var usage syscall.Rusage
		if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
			b.Fatal(err)
		}
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	before := used()
	work()
	runtime.GC()
	return used() - before
}

// benchmarkPages reads the folder that FURROW_BENCH_PAGES names, or else generates news pages.
func benchmarkPages(b *testing.B) (pages [][]byte) {
	folder := os.Getenv("FURROW_BENCH_PAGES")
	if folder == "" {
		for seed := range uint64(40) {
			pages = append(pages, NewsPage(seed))
		}
		return pages
	}
	names, _ := filepath.Glob(filepath.Join(folder, "*.html"))
	if len(names) == 0 {
		b.Fatalf("FURROW_BENCH_PAGES: no .html files in %s", folder)
	}
	for _, name := range names {
		page, err := os.ReadFile(name)
		if err != nil {
			b.Fatal(err)
		}
		pages = append(pages, bytes.ToValidUTF8(page, nil))
	}
	return pages
}
