package pluginhost

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/problem"
)

// ErrUnknown is returned for a name that is not in the plugin folder.
var ErrUnknown = errors.New("no such plugin")

// Kinds lists the kinds of plugin in the order in which a page meets them.
func Kinds() []furrowv1.PluginKind {
	return []furrowv1.PluginKind{
		furrowv1.PluginKind_PLUGIN_KIND_EXTRACTOR,
		furrowv1.PluginKind_PLUGIN_KIND_CLASSIFIER,
		furrowv1.PluginKind_PLUGIN_KIND_SCORER,
	}
}

// KindName is a kind as people say it, which is also the name of its field in requests.
func KindName(kind furrowv1.PluginKind) string {
	return strings.ToLower(strings.TrimPrefix(kind.String(), "PLUGIN_KIND_"))
}

// Config holds the operator's settings.
type Config struct {
	// Dir is the folder whose programs a client may name. If it is empty, they
	// may name only the programs beside the coordinator that are called like plugins.
	Dir string
	// Defaults holds paths to use in place of the stock plugins.
	Defaults map[furrowv1.PluginKind]string
	// CallTimeout is how long a plugin may take over one page before it counts as hung.
	CallTimeout time.Duration
}

// Host starts the plugins that the operator has made available.
type Host struct {
	config Config
	log    *slog.Logger
	// home is the folder of the coordinator's own program.
	home string
	pool pool
	// restarts counts by the kind's number.
	restarts [4]atomic.Int64
}

// Restarts counts how often a plugin of a kind has been started again after a crash or a hang.
func (h *Host) Restarts(kind furrowv1.PluginKind) int64 {
	return h.restarts[kind].Load()
}

// New checks the operator's settings and returns a Host.
func New(config Config, log *slog.Logger) (*Host, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("find the coordinator's own folder: %w", err)
	}
	if info, err := os.Stat(config.Dir); config.Dir != "" && (err != nil || !info.IsDir()) {
		return nil, problem.InSetting("plugin_dir", "%s is not a folder", config.Dir)
	}
	for kind, path := range config.Defaults {
		if path != "" && !isProgram(path) {
			return nil, problem.InSetting(KindName(kind), "%s is not an executable file", path)
		}
	}
	h := &Host{config: config, log: log, home: filepath.Dir(self)}
	h.pool.open = h.Open
	return h, nil
}

func isProgram(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && info.Mode()&0o111 != 0
}

func (h *Host) folder() string {
	return cmp.Or(h.config.Dir, h.home)
}

// names lists what a client may name. The coordinator's own folder may be /usr/bin, hence the prefixes.
func (h *Host) names() []string {
	entries, _ := os.ReadDir(h.folder())
	var names []string
	for _, entry := range entries {
		name := entry.Name()
		likePlugin := slices.ContainsFunc(Kinds(), func(kind furrowv1.PluginKind) bool {
			return strings.HasPrefix(name, stockName(kind))
		})
		ours := name == "furrow" || name == "furrowd"
		if (likePlugin || h.config.Dir != "" && !ours) && isProgram(filepath.Join(h.folder(), name)) {
			names = append(names, name)
		}
	}
	return names
}

func stockName(kind furrowv1.PluginKind) string {
	return "furrow-" + KindName(kind)
}

// Find gives the path of the plugin that a client named, or of the default one for no name.
// A name is only ever compared with the folder's own listing, so it cannot lead anywhere else.
func (h *Host) Find(kind furrowv1.PluginKind, name string) (string, error) {
	if name != "" {
		if names := h.names(); !slices.Contains(names, name) {
			return "", problem.New(furrowv1.Cause_CAUSE_PLUGIN_NOT_FOUND,
				"%w as %q in the plugin folder, which has: %s",
				ErrUnknown, name, strings.Join(names, ", "))
		}
		return filepath.Abs(filepath.Join(h.folder(), name))
	}
	stock := stockName(kind)
	places := []string{h.config.Defaults[kind], filepath.Join(h.folder(), stock), filepath.Join(h.home, stock)}
	for _, path := range places {
		if isProgram(path) {
			return filepath.Abs(path)
		}
	}
	path, err := exec.LookPath(stock)
	if err != nil {
		return "", fmt.Errorf("%w: %s is neither beside furrowd nor on PATH: install it there", ErrUnavailable, stock)
	}
	return path, nil
}

// List starts each plugin in the folder, and each default one, to ask who it is.
func (h *Host) List(ctx context.Context) []*furrowv1.InstalledPlugin {
	var paths, defaults []string
	for _, kind := range Kinds() {
		if path, err := h.Find(kind, ""); err == nil {
			defaults = append(defaults, path)
		}
	}
	for _, name := range h.names() {
		if path, err := filepath.Abs(filepath.Join(h.folder(), name)); err == nil && !slices.Contains(defaults, path) {
			paths = append(paths, path)
		}
	}
	var installed []*furrowv1.InstalledPlugin
	for i, path := range slices.Concat(defaults, paths) {
		entry := &furrowv1.InstalledPlugin{File: filepath.Base(path), IsDefault: i < len(defaults)}
		if process, err := launch(ctx, path, "", h.log); err != nil {
			entry.Error = err.Error()
		} else {
			entry.Info = process.Info
			process.kill()
		}
		installed = append(installed, entry)
	}
	return installed
}
