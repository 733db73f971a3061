package sdk

import (
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
)

// connect serves a plugin on a socket, as Serve does.
func connect(t testing.TB, p Plugin, serving []grpc.ServerOption, dialing []grpc.DialOption) *grpc.ClientConn {
	folder, err := os.MkdirTemp("", "sdk") // a test's own folder can be too long a path for a socket
	check(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(folder) })
	listener, err := net.Listen("unix", filepath.Join(folder, "s"))
	check(t, err)
	server := grpc.NewServer(serving...)
	check(t, (&registrar{plugin: p}).GRPCServer(nil, server))
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(server.Stop)

	dialing = append(dialing, grpc.WithTransportCredentials(insecure.NewCredentials()))
	conn, err := grpc.NewClient("unix:"+listener.Addr().String(), dialing...)
	check(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	return conn
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type extractorFunc func(Source) (Page, error)

func (f extractorFunc) Extract(_ context.Context, source Source) (Page, error) { return f(source) }

func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	check(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// BenchmarkTransport sends a page to an extractor that does no work. It counts the CPU of both ends.
func BenchmarkTransport(b *testing.B) {
	page := Page{Text: strings.Repeat("word ", 800)}
	for i := range 200 {
		page.Links = append(page.Links, Link{URL: fmt.Sprint("/news/2026/a-story-about-", i), Anchor: "A story about it"})
	}
	plugin := Plugin{NewExtractor: func(Topic) (Extractor, error) {
		return extractorFunc(func(Source) (Page, error) { return page, nil }), nil
	}}
	for _, kilobytes := range []int{50, 300} {
		request := &pluginv1.ExtractRequest{Url: "http://a.test/", Html: make([]byte, kilobytes*1000)}
		for _, c := range []struct {
			name    string
			serving []grpc.ServerOption
			dialing []grpc.DialOption
		}{{"tuned", pluginv1.ServerOptions(), pluginv1.DialOptions()}, {"default", nil, nil}} {
			b.Run(fmt.Sprintf("%d kB %s", kilobytes, c.name), func(b *testing.B) {
				conn := connect(b, plugin, c.serving, c.dialing)
				_, err := pluginv1.NewPluginServiceClient(conn).Configure(b.Context(), &pluginv1.ConfigureRequest{})
				check(b, err)
				extractor := pluginv1.NewExtractorServiceClient(conn)
				before := cpuTime(b)
				for b.Loop() {
					_, err := extractor.Extract(b.Context(), request)
					check(b, err)
				}
				b.ReportMetric(float64((cpuTime(b)-before).Microseconds())/float64(b.N), "CPU-µs/page")
			})
		}
	}
}
