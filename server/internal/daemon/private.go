package daemon

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/crawl"
	"github.com/furrow/furrow/server/internal/store"
)

// Private describes the furrow command that a private coordinator serves.
type Private struct {
	Use Use
	// Lifeline is a pipe from the command, which reaches its end when the command exits or is killed.
	Lifeline io.Reader
	// Reply gets a line with the address for the command to use, and another if the coordinator outlasts the command.
	Reply io.Writer
}

func (p Private) reply(line string) {
	_, _ = fmt.Fprintln(p.Reply, line)
}

// RunPrivate serves a command and any others that join it, and resumes no crawl. If a suitable coordinator holds the
// database already, it replies with that coordinator's address. Without a database it uses a temporary file.
func RunPrivate(ctx context.Context, config Config, command Private, log *slog.Logger) error {
	lifetime, end := context.WithCancel(ctx)
	defer end()
	go func() {
		_, _ = io.Copy(io.Discard, command.Lifeline)
		end()
	}()
	if config.DB == "" {
		scratch, err := os.MkdirTemp("", "furrow")
		if err != nil {
			return fmt.Errorf("make a scratch folder: %w", err)
		}
		defer func() { _ = os.RemoveAll(scratch) }()
		config.DB = filepath.Join(scratch, "scratch.db")
	}

	g := &guest{config: config, use: command.Use, log: log}
	lock, path, err := acquire(lifetime, config.DB, g.waitsFor)
	if _, held := errors.AsType[*heldError](err); held && g.refusal != nil {
		return g.refusal
	}
	switch {
	case g.address != "":
		command.reply(g.address)
		if g.stay != nil {
			g.stay(lifetime)
		}
		return nil
	case err != nil:
		return err
	}
	config.DB, config.Drain = path, time.Second
	return servePrivate(ctx, lifetime, config, lock, command, log)
}

// servePrivate serves until no command needs it, and then releases the lock. lifetime ends with the first command.
func servePrivate(
	ctx, lifetime context.Context, config Config, lock *fileLock, command Private, log *slog.Logger,
) (err error) {
	released := make(chan struct{})
	defer close(released)
	defer func() { _ = lock.release() }()
	config.Listen, err = privateSocket(config.DB)
	if err != nil {
		return err
	}
	control, address, err := listen("TMPDIR", strings.TrimSuffix(config.Listen, ".sock")+".ctl")
	if err != nil {
		return err
	}
	defer func() { _ = control.Close() }()

	ctx, stop := context.WithCancel(ctx)
	defer stop()
	holder := lockHolder{Private: true, Control: address, CrawlSettings: config.crawlDigest()}
	return serve(ctx, config, lock, holder, log, func(db *store.Store, crawls *crawl.Manager) {
		u := &users{stop: stop, count: map[Use]int{command.Use: 1}}
		u.pauseCrawls = func() {
			if err := pauseAll(db, crawls); err != nil {
				log.Error("cannot pause the crawl of a command that has ended", "cause", err)
			}
		}
		go serveControl(control, u, released)
		command.reply(config.Listen)
		context.AfterFunc(lifetime, func() {
			if !u.remove(command.Use) {
				command.reply("staying for other commands")
			}
		})
	})
}

// pauseAll stops the crawls that a killed command has left running.
func pauseAll(db *store.Store, crawls *crawl.Manager) error {
	records, err := db.Crawls(0, -1)
	for _, record := range records {
		view, problem := crawls.Summary(record)
		if view.GetState() == furrowv1.CrawlState_CRAWL_STATE_RUNNING {
			problem = crawls.Pause(record.Name)
		}
		err = errors.Join(err, problem)
	}
	return err
}

// privateSocket is in a folder that only this user can enter. It depends on the
// database alone, so a client that is waiting there meets the next coordinator too.
func privateSocket(db string) (string, error) {
	name := fmt.Sprintf("furrow-%d/%.10x.sock", os.Getuid(), sha256.Sum256([]byte(db)))
	path := filepath.Join(os.TempDir(), name)
	folder := filepath.Dir(path)
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return "", fmt.Errorf("make a folder for the socket: %w", err)
	}
	info, err := os.Lstat(folder)
	isPrivate := err == nil && info.IsDir() && info.Mode().Perm() == 0o700
	if !isPrivate || int(info.Sys().(*syscall.Stat_t).Uid) != os.Getuid() {
		return "", fmt.Errorf("%s is not yours alone: remove it, or set TMPDIR", folder)
	}
	return "unix:" + path, nil
}
