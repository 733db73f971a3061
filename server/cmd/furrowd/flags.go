package main

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/daemon"
	"github.com/furrow/furrow/server/internal/plugin/pluginhost"
	"github.com/furrow/furrow/server/internal/settings"
	"github.com/furrow/furrow/server/internal/web/chat"
	"github.com/furrow/furrow/server/internal/web/fetch"
)

// proxiesEnv holds proxies separated by spaces. A private coordinator reads no other setting from the environment.
const proxiesEnv = "FURROW_PROXIES"

// teacherKeyEnv has no flag, which other users of the machine could read.
const teacherKeyEnv = "FURROW_TEACHER_KEY"

type flags struct {
	daemon.Config
	proxies               []string
	plugins               map[furrowv1.PluginKind]*string
	maxRequestMiB         int
	private, file         string
	teacher, teacherModel string
	logFormat             string
	logLevel              slog.Level
}

func (f *flags) addCoordinator(set *pflag.FlagSet) {
	set.SortFlags = false
	set.StringVar(&f.DB, "db", "furrow.db", "SQLite `file`, created if it is missing")
	set.StringVar(&f.Listen, "listen", "127.0.0.1:7433", "`address` of the gRPC API: HOST:PORT or unix:PATH")
	set.StringVar(&f.HTTP, "http", "", "`address` of the dashboard, the metrics and the feeds (default: none)")
	set.StringArrayVar(&f.HTTPHosts, "http-host", nil,
		"a `name` under which a dashboard without tokens is reached; may be repeated")
	set.StringArrayVar(&f.Tokens.Full, "token", nil,
		"a bearer `token` with full rights; may be repeated, and is safer in the environment or the file")
	set.StringArrayVar(&f.Tokens.ReadOnly, "read-token", nil, "a bearer `token` that can only read; may be repeated")
	set.BoolVar(&f.AllowAnonymous, "allow-anonymous", false, "listen beyond loopback even without a token")
	set.StringVar(&f.TLSCert, "tls-cert", "", "PEM `file` of the certificate for both addresses")
	set.StringVar(&f.TLSKey, "tls-key", "", "PEM `file` of its key")
	set.IntVar(&f.maxRequestMiB, "max-request-mib", 32, "largest request that the API takes, in MiB")
	addDuration(set, &f.Retention.Age, "retain-age", 0,
		"remove articles last found or changed over this `duration` ago, such as 90d")
	set.Func("retain-size", "remove the oldest articles to keep the database under this `size`, such as 10GiB",
		intoRetainedBytes(&f.Retention.Bytes))
	set.StringVar(&f.WARC.Folder, "warc", "", "keep what crawls and their workers fetch as WARC files in this `folder`")
	set.Func("warc-size", "begin the next WARC file at this `size` (default 1GB)", intoFileBytes(&f.WARC.FileBytes))
	set.StringVar(&f.teacher, "teacher", "",
		"`URL` of a chat endpoint in OpenAI's form, whose model marks articles; its key is "+teacherKeyEnv)
	set.StringVar(&f.teacherModel, "teacher-model", "", "`name` of that model")
	set.StringSliceVar(&f.Forget, "forget", nil,
		"let crawls go on without these `settings`, which they last ran with: "+
			strings.Join(settings.Forgettable(), ", "))
	set.StringVar(&f.private, "private", "", "serve one furrow command: crawl, read or stream")
	_ = set.MarkHidden("private")
}

// addShared adds the flags that a worker has too.
func (f *flags) addShared(set *pflag.FlagSet) {
	set.SortFlags = false
	set.StringArrayVar(&f.proxies, "proxy", nil, "HTTP, HTTPS or SOCKS5 proxy `URL`; several are used in rotation")
	set.BoolVar(&f.AllowPrivate, "allow-private", false, "let crawls reach loopback and private IP addresses")
	set.StringVar(&f.Plugins.Dir, "plugin-dir", "",
		"`folder` of the plugins that clients may name (default: those beside furrowd)")
	addDuration(set, &f.Plugins.CallTimeout, "plugin-timeout", 30*time.Second,
		"how long a plugin may take over one page")
	f.plugins = map[furrowv1.PluginKind]*string{}
	for _, kind := range pluginhost.Kinds() {
		name := pluginhost.KindName(kind)
		f.plugins[kind] = set.String(name, "", "`path` of the "+name+" for crawls that name none")
	}
	set.StringVar(&f.Browser.Path, "browser", "",
		"`path` of Chromium or Chrome, for crawls that render (default: found on PATH)")
	set.IntVar(&f.Browser.Tabs, "browser-tabs", 4, "how many pages are rendered at once")
	set.StringVar(&f.NATS.URL, "nats", "", "`URL` of the NATS server through which workers get their pages")
	set.StringVar(&f.NATS.Name, "nats-name", "furrow", "`name` that a coordinator and its workers share on that server")
	set.StringVar(&f.NATS.Credentials, "nats-creds", "", "NATS credentials `file`")
	set.StringVar(&f.NATS.CA, "nats-ca", "", "PEM `file` of the authority of the NATS server's certificate")
	set.StringVar(&f.NATS.Cert, "nats-cert", "", "PEM `file` of a client certificate for NATS")
	set.StringVar(&f.NATS.Key, "nats-key", "", "PEM `file` of its key")
	addDuration(set, &f.Drain, "drain-timeout", 5*time.Second, "how long the requests under way may take after SIGTERM")
	set.StringVar(&f.logFormat, "log-format", "text", "`text` or json")
	set.TextVar(&f.logLevel, "log-level", slog.LevelInfo, "least `level` to log: debug, info, warn or error")
	set.StringVar(&f.file, "config", "", "YAML `file` of settings, under the names of these flags")
}

func (f *flags) openTeacher() (err error) {
	key := strings.TrimSpace(os.Getenv(teacherKeyEnv))
	_ = os.Unsetenv(teacherKeyEnv) // or every plugin would inherit it
	switch {
	case f.teacher == "" && f.teacherModel == "":
		return nil
	case f.teacher == "" || f.teacherModel == "":
		return errors.New("--teacher and --teacher-model go together: give the endpoint's URL, and the model's name")
	}
	f.Teacher, err = chat.New(f.teacher, f.teacherModel, key)
	if err != nil {
		return fmt.Errorf("--teacher: %w", err)
	}
	return nil
}

// complete checks the flags, fills in the rest of the configuration, and returns the log.
func (f *flags) complete(cmd *cobra.Command) (*slog.Logger, error) {
	if f.private != "" {
		f.logLevel = slog.LevelWarn
	} else if err := fillIn(cmd, &f.file); err != nil {
		return nil, err
	}
	if len(f.proxies) == 0 {
		f.proxies = strings.Fields(os.Getenv(proxiesEnv))
	}
	for i, raw := range f.proxies {
		proxy, err := fetch.ParseProxy(raw)
		if err != nil {
			return nil, fmt.Errorf("--proxy: number %d is malformed: %w", i+1, err)
		}
		f.Proxies = append(f.Proxies, proxy)
	}
	if err := f.openTeacher(); err != nil {
		return nil, err
	}
	for _, name := range f.Forget {
		if !slices.Contains(settings.Forgettable(), name) {
			return nil, fmt.Errorf("--forget: %q is none of %s", name, strings.Join(settings.Forgettable(), ", "))
		}
	}
	f.Plugins.Defaults, f.MaxRequestBytes = map[furrowv1.PluginKind]string{}, f.maxRequestMiB<<20
	for kind, path := range f.plugins {
		f.Plugins.Defaults[kind] = *path
	}
	switch options := (&slog.HandlerOptions{Level: f.logLevel}); {
	case !cmd.HasParent() && (f.maxRequestMiB < 1 || f.maxRequestMiB > settings.MaxBodyBytes>>20):
		return nil, fmt.Errorf("--max-request-mib must be from 1 to %d", settings.MaxBodyBytes>>20)
	case f.Plugins.CallTimeout <= 0:
		return nil, errors.New("--plugin-timeout must be above zero")
	case strings.EqualFold(f.logFormat, "json"):
		return slog.New(slog.NewJSONHandler(os.Stderr, options)), nil
	case strings.EqualFold(f.logFormat, "text"):
		return slog.New(slog.NewTextHandler(os.Stderr, options)), nil
	default:
		return nil, errors.New("--log-format must be text or json")
	}
}
