package daemon

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/furrow/furrow/server/internal/dblock"
	"github.com/furrow/furrow/server/internal/pluginhost"
)

// Private describes the furrow command that a private coordinator serves.
type Private struct {
	// Crawling is true if the command will run a crawl.
	Crawling bool
	// Lifeline reaches its end when the command is done or dead.
	Lifeline io.Reader
	// Reply gets one line: the address for the command to use.
	Reply io.Writer
}

// RunPrivate serves one command, and resumes nothing. If another coordinator
// holds the database, it replies with that one's address and returns. Without
// a database it works on a scratch one.
func RunPrivate(ctx context.Context, config Config, command Private, log *slog.Logger) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		_, _ = io.Copy(io.Discard, command.Lifeline)
		cancel()
	}()
	if config.DB == "" {
		scratch, err := os.MkdirTemp("", "furrow")
		if err != nil {
			return fmt.Errorf("make a scratch folder: %w", err)
		}
		defer func() { _ = os.RemoveAll(scratch) }()
		config.DB = filepath.Join(scratch, "scratch.db")
	}
	reply := func(address string) { _, _ = fmt.Fprintln(command.Reply, address) }

	// A crawl cannot live in another command's coordinator, which may end at any moment.
	unusable := func(holder dblock.Holder) bool { return holder.Private && command.Crawling }
	lock, path, err := acquire(ctx, config.DB, unusable)
	if held, ok := errors.AsType[*dblock.HeldError](err); ok && held.Holder.Address != "" {
		if unusable(held.Holder) {
			return fmt.Errorf("%s is in use by another furrow command: wait for it, give --db another path, or run furrowd to share one database", config.DB)
		}
		if err := config.agreesWith(held.Holder); err != nil {
			return err
		}
		reply(held.Holder.Address)
		return nil
	} else if err != nil {
		return err
	}
	defer func() { _ = lock.Release() }()
	config.Listen, err = privateSocket(path)
	if err != nil {
		return err
	}
	config.DB, config.Drain = path, time.Second
	return serve(ctx, config, lock, log, true, reply)
}

// privateSocket is in a folder that only this user can enter. It depends on the
// database alone, so a client that is waiting there meets the next coordinator too.
func privateSocket(db string) (string, error) {
	const maxSocketPath = 100 // the system's limit is 104 to 108 bytes
	name := fmt.Sprintf("furrow-%d/%.10x.sock", os.Getuid(), sha256.Sum256([]byte(db)))
	path := filepath.Join(os.TempDir(), name)
	if len(path) > maxSocketPath {
		path = filepath.Join("/tmp", name)
	}
	folder := filepath.Dir(path)
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return "", fmt.Errorf("make a folder for the socket: %w", err)
	}
	info, err := os.Lstat(folder)
	if err != nil || !info.IsDir() || info.Mode().Perm() != 0o700 || int(info.Sys().(*syscall.Stat_t).Uid) != os.Getuid() {
		return "", fmt.Errorf("%s is not yours alone: remove it, or set TMPDIR", folder)
	}
	return "unix:" + path, nil
}

// digests stands for the settings that were given, without giving away a proxy's password.
func (c Config) digests() map[string]string {
	given := map[string]string{}
	add := func(flag string, isSet bool, value any) {
		if isSet {
			given[flag] = fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, value)))
		}
	}
	addPath := func(flag, path string) {
		absolute, _ := filepath.Abs(path)
		add(flag, path != "", absolute)
	}
	add("proxy", len(c.Proxies) > 0, c.Proxies)
	add("allow-private", c.AllowPrivate, true)
	add("retain-age", c.Retention.Age > 0, c.Retention.Age)
	add("retain-size", c.Retention.Bytes > 0, c.Retention.Bytes)
	addPath("browser", c.Browser.Path)
	addPath("plugin-dir", c.Plugins.Dir)
	for kind, path := range c.Plugins.Defaults {
		addPath(pluginhost.KindName(kind), path)
	}
	return given
}

// agreesWith checks that a running coordinator has each setting that the command asks for.
func (c Config) agreesWith(holder dblock.Holder) error {
	ours := c.digests()
	for _, flag := range slices.Sorted(maps.Keys(ours)) {
		if holder.Settings[flag] != ours[flag] {
			return fmt.Errorf("the coordinator that holds %s (process %d) was started with a different --%s: leave the flag out, or restart the coordinator with it",
				c.DB, holder.PID, flag)
		}
	}
	return nil
}
