// Package daemon puts a coordinator together, serves it, and takes it down in order.
package daemon

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"google.golang.org/grpc"

	"github.com/furrow/furrow/server/internal/api"
	"github.com/furrow/furrow/server/internal/crawl"
	"github.com/furrow/furrow/server/internal/dblock"
	"github.com/furrow/furrow/server/internal/fetch"
	"github.com/furrow/furrow/server/internal/pluginhost"
	"github.com/furrow/furrow/server/internal/render"
	"github.com/furrow/furrow/server/internal/store"
)

// lockPatience covers a holder that is just starting or stopping.
const lockPatience = 5 * time.Second

// Config holds the operator's settings.
type Config struct {
	DB string
	// Listen is HOST:PORT or unix:PATH.
	Listen          string
	Proxies         []*url.URL
	AllowPrivate    bool
	Plugins         pluginhost.Config
	MaxRequestBytes int
	Browser         render.Config
	Retention       crawl.Retention
}

// Run serves until ctx ends, and resumes the crawls that were running when the last coordinator stopped.
func Run(ctx context.Context, config Config, log *slog.Logger) error {
	lock, path, err := acquire(ctx, config.DB, func(holder dblock.Holder) bool { return holder.Private })
	if _, held := errors.AsType[*dblock.HeldError](err); held {
		return fmt.Errorf("%w: stop that one, or give --db another path", err)
	} else if err != nil {
		return err
	}
	defer func() { _ = lock.Release() }()
	config.DB = path
	return serve(ctx, config, lock, log, false, func(address string) { log.Info("listening", "address", address, "db", path) })
}

// acquire locks a database. It waits a little for a holder that has not announced itself, or is worth waiting for.
func acquire(ctx context.Context, db string, worthWaiting func(dblock.Holder) bool) (*dblock.Lock, string, error) {
	path, err := dblock.RealPath(db)
	if err != nil {
		return nil, "", err
	}
	if err := store.Inspect(path); err != nil { // before a lock file appears beside somebody's own file
		return nil, "", err
	}
	for deadline := time.Now().Add(lockPatience); ; time.Sleep(20 * time.Millisecond) {
		lock, err := dblock.Acquire(path)
		if err == nil {
			return lock, path, nil
		}
		held, ok := errors.AsType[*dblock.HeldError](err)
		if !ok || held.Holder.Address != "" && !worthWaiting(held.Holder) || time.Now().After(deadline) || ctx.Err() != nil {
			return nil, "", fmt.Errorf("cannot use %s: %w", db, err)
		}
	}
}

func serve(ctx context.Context, config Config, lock *dblock.Lock, log *slog.Logger, private bool, ready func(address string)) (err error) {
	plugins, err := pluginhost.New(config.Plugins, log)
	if err != nil {
		return err
	}
	defer plugins.Close()
	listener, address, err := listen(config.Listen)
	if err != nil {
		return err
	}
	defer func() { _ = listener.Close() }()
	db, err := store.Open(config.DB)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	fetcher := fetch.New(fetch.Config{Proxies: config.Proxies, AllowPrivate: config.AllowPrivate})
	defer fetcher.Close()
	browser := render.New(config.Browser)
	defer browser.Close()
	crawls, err := crawl.NewManager(db, plugins, fetcher, browser, log)
	if err != nil {
		return err
	}
	server := api.NewServer(db, crawls, plugins, config.MaxRequestBytes)
	defer stop(server)
	defer crawls.Close()
	var retaining sync.WaitGroup
	defer retaining.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	retaining.Go(func() { crawls.Retain(ctx, config.Retention) })
	if !private {
		if err := crawls.ResumeInterrupted(ctx); err != nil {
			return err
		}
	}

	if err := lock.Announce(dblock.Holder{PID: os.Getpid(), Address: address, Private: private, Settings: config.digests()}); err != nil {
		return fmt.Errorf("write the lock file: %w", err)
	}
	defer func() { _ = lock.Withdraw() }()
	stopped := make(chan error, 1)
	go func() { stopped <- server.Serve(listener) }()
	ready(address)
	select {
	case <-ctx.Done():
		return nil
	case err := <-stopped:
		return fmt.Errorf("serve: %w", err)
	}
}

// stop lets short calls finish. Streams never do, and their clients resume from a cursor.
func stop(server *grpc.Server) {
	timer := time.AfterFunc(200*time.Millisecond, server.Stop)
	defer timer.Stop()
	server.GracefulStop()
}

// listen returns a listener, and the address at which a client on this machine finds it.
func listen(address string) (net.Listener, string, error) {
	network, prefix := "tcp", ""
	if path, isSocket := strings.CutPrefix(address, "unix:"); isSocket {
		network, prefix = "unix", "unix:"
		address, _ = filepath.Abs(strings.TrimPrefix(path, "//"))
		removeDeadSocket(address)
	}
	listener, err := net.Listen(network, address)
	if err != nil {
		return nil, "", fmt.Errorf("%w: give --listen a free HOST:PORT or unix:PATH", err)
	}
	if tcp, ok := listener.Addr().(*net.TCPAddr); ok && tcp.IP.IsUnspecified() {
		return listener, fmt.Sprintf("127.0.0.1:%d", tcp.Port), nil
	}
	return listener, prefix + listener.Addr().String(), nil
}

// removeDeadSocket clears away what a killed coordinator left.
func removeDeadSocket(path string) {
	if info, err := os.Lstat(path); err != nil || info.Mode()&os.ModeSocket == 0 {
		return
	}
	if conn, err := net.Dial("unix", path); err == nil {
		_ = conn.Close()
		return
	}
	_ = os.Remove(path)
}
