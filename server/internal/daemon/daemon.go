// Package daemon puts a coordinator together, serves it, and takes it down in order.
package daemon

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"sync"
	"time"

	"github.com/furrow/furrow/server/internal/archive/retention"
	"github.com/furrow/furrow/server/internal/archive/story"
	"github.com/furrow/furrow/server/internal/crawl"
	"github.com/furrow/furrow/server/internal/crawl/engine"
	"github.com/furrow/furrow/server/internal/page/remote"
	"github.com/furrow/furrow/server/internal/plugin/pluginhost"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/web/chat"
	"github.com/furrow/furrow/server/internal/web/fetch"
	"github.com/furrow/furrow/server/internal/web/render"
	"github.com/furrow/furrow/server/internal/web/warc"
)

// lockTimeout covers a holder that is just starting or stopping.
const lockTimeout = 5 * time.Second

// Config holds the operator's settings.
type Config struct {
	DB string
	Tools
	Access
	Retention retention.Limits
	WARC      warc.Config
	// Teacher is nil unless a language model is to mark articles.
	Teacher *chat.Client
	// Forget names the operator's settings that a crawl may now run without, although it has run with them before.
	Forget []string
	// NATS has no URL if pages are harvested on this machine.
	NATS remote.Config
	// Drain is how long the requests under way may take once it has been told to stop.
	Drain time.Duration
}

// Tools are the settings that a coordinator and a worker have alike.
type Tools struct {
	Proxies      []*url.URL
	AllowPrivate bool
	Plugins      pluginhost.Config
	Browser      render.Config
}

// open starts nothing yet.
func (t Tools) open(log *slog.Logger) (_ engine.Resources, closeAll func(), _ error) {
	plugins, err := pluginhost.New(t.Plugins, log)
	e := engine.Resources{
		Plugins: plugins,
		Fetcher: fetch.New(fetch.Config{Proxies: t.Proxies, AllowPrivate: t.AllowPrivate}),
		Browser: render.New(t.Browser),
	}
	return e, func() {
		e.Browser.Close()
		e.Fetcher.Close()
		e.Plugins.Close()
	}, err
}

// Work harvests pages for the coordinator on the same NATS, until ctx ends.
func Work(ctx context.Context, config Config, concurrency int, log *slog.Logger) error {
	e, closeTools, err := config.open(log)
	if err != nil {
		return err
	}
	defer closeTools()
	worker := &remote.Worker{
		Plugins:     e.Plugins,
		Fetcher:     e.Fetcher,
		Browser:     e.Browser,
		Concurrency: concurrency,
		Drain:       config.Drain,
		Log:         log,
	}
	return worker.Run(ctx, config.NATS)
}

// Run serves until ctx ends, and resumes the crawls that were running when the last coordinator stopped.
func Run(ctx context.Context, config Config, log *slog.Logger) error {
	if err := config.check(log); err != nil {
		return err
	}
	lock, path, err := acquire(ctx, config.DB, func(holder lockHolder, overdue bool) bool {
		if holder.Private {
			askToYield(holder)
		}
		return !overdue && (holder.Private || holder.Address == "")
	})
	if _, held := errors.AsType[*heldError](err); held {
		return fmt.Errorf("%w: stop that one, or give --db another path", err)
	} else if err != nil {
		return err
	}
	defer func() { _ = lock.release() }()
	config.DB = path
	return serve(ctx, config, lock, lockHolder{}, log, func(*store.Store, *crawl.Manager) {})
}

// acquire locks a database, and tries again while waitsFor returns true. overdue is true once lockTimeout has passed.
func acquire(
	ctx context.Context, db string, waitsFor func(holder lockHolder, overdue bool) bool,
) (*fileLock, string, error) {
	path, err := realPath(db)
	if err != nil {
		return nil, "", err
	}
	if err := store.Inspect(path); err != nil { // before a lock file appears beside somebody's own file
		return nil, "", err
	}
	for deadline := time.Now().Add(lockTimeout); ; time.Sleep(20 * time.Millisecond) {
		lock, err := tryLock(path)
		if err == nil {
			return lock, path, nil
		}
		held, ok := errors.AsType[*heldError](err)
		if !ok || ctx.Err() != nil || !waitsFor(held.holder, time.Now().After(deadline)) {
			return nil, "", fmt.Errorf("cannot use %s: %w", db, err)
		}
	}
}

// serve fills in holder, writes it to the lock file, and calls ready once the coordinator answers calls.
func serve(
	ctx context.Context, config Config, lock *fileLock, holder lockHolder, log *slog.Logger,
	ready func(*store.Store, *crawl.Manager),
) (err error) {
	resources, closeTools, err := config.open(log)
	if err != nil {
		return err
	}
	defer closeTools()
	listeners, err := openListeners(config)
	if err != nil {
		return err
	}
	defer listeners.close()
	resources.Teacher = config.Teacher
	resources.Meter = &pluginhost.Meter{Parent: holder.Private}
	if config.NATS.URL != "" {
		resources.Workers, err = remote.NewDispatcher(ctx, config.NATS, log)
		if err != nil {
			return err
		}
		defer resources.Workers.Close()
	}
	if config.WARC.Folder != "" {
		resources.WARC, err = warc.Open(config.WARC)
		if err != nil {
			return err
		}
		defer func() { err = errors.Join(err, resources.WARC.Close()) }()
	}
	db, err := store.OpenWithProgress(config.DB, func(step string) { log.Warn(step) })
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	crawlConfig := crawl.Config{Resources: resources, Operator: config.operator(holder.Private)}
	var retained *retention.Scope
	if holder.Private { // a command's limits are for the crawl that it runs
		retained = retention.NewScope()
		crawlConfig.OnStart = retained.Add
	}
	crawls, err := crawl.NewManager(db, crawlConfig, log)
	if err != nil {
		return err
	}
	defer listeners.stop()
	defer crawls.Close(config.Drain)

	var background sync.WaitGroup
	defer background.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	sweeper := retention.Sweeper{
		Limits:      config.Retention,
		DB:          db,
		Scope:       retained,
		Exclusively: crawls.Exclusively,
		Warn:        crawls.WarnAll,
	}
	background.Go(func() { sweeper.Run(ctx, log) })
	if !holder.Private {
		// A service should answer its first search at once. If this fails, that search tries again and says why.
		background.Go(func() { _ = db.BuildIndex(ctx) })
		background.Go(func() { story.KeepUp(ctx, db, log) })
		if err := crawls.ResumeInterrupted(ctx); err != nil {
			return err
		}
	}
	holder.PID, holder.Address, holder.Settings = os.Getpid(), listeners.ownAddress, config.digests()
	if err := lock.announce(holder); err != nil { // a full disk must not keep the articles from being read
		log.Warn("cannot write the lock file, so other commands cannot share the database", "cause", err)
	}
	defer func() { _ = lock.withdraw() }()
	stopped := listeners.serve(db, crawls, log)
	if listeners.certificate != nil {
		go listeners.certificate.reloadOn(ctx, config.Reload, log)
	}
	ready(db, crawls)
	select {
	case <-ctx.Done():
		log.Info("stopping")
		return nil
	case err := <-stopped:
		return fmt.Errorf("serve: %w", err)
	}
}
