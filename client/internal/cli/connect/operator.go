package connect

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/furrow/furrow/client"
	"github.com/furrow/furrow/client/internal/local"
	"github.com/furrow/furrow/client/internal/userfile"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// Operator holds those of a command's flags that are furrowd's own, and passes them to a private coordinator.
type Operator struct {
	Proxies   []string
	proxyFile string
	target    *Target
	cmd       *cobra.Command
	// passed names the flags that go on as they are, and plugins those that do so if they hold a path.
	passed, plugins []string
}

// Operator adds the flags of a command that uses these kinds of plugin.
func (t *Target) Operator(cmd *cobra.Command, plugins ...string) *Operator {
	o := &Operator{target: t, cmd: cmd, plugins: plugins}
	o.pass("plugin-dir", "`folder` of the plugins that can be chosen by name (default: beside furrowd)")
	for _, kind := range plugins {
		cmd.Flags().String(kind, "", "the "+kind+": a `path`, or a name in the plugin folder")
	}
	return o
}

// WithNetwork adds the flags of a command that fetches.
func (o *Operator) WithNetwork() *Operator {
	flags := o.cmd.Flags()
	flags.StringArrayVar(&o.Proxies, "proxy", nil, "HTTP, HTTPS or SOCKS5 proxy `URL`; several are used in rotation")
	flags.StringVar(&o.proxyFile, "proxies", "", "`file` with a proxy on each line")
	flags.Bool("allow-private", false, "allow loopback and private IP addresses")
	o.passed = append(o.passed, "allow-private")
	o.pass("browser", "`path` of Chromium or Chrome, for --render (default: found on PATH)")
	o.pass("plugin-timeout", "longest `duration` of a plugin's work on one page (default 30s)")
	return o
}

// ForCrawl adds the flags of a command whose crawl is kept.
func (o *Operator) ForCrawl() *Operator {
	o.pass("retain-age", "remove this crawl's articles last found or changed over this `duration` ago, such as 90d")
	o.pass("retain-size", "remove its oldest articles to keep this crawl under this `size`, such as 10GiB")
	o.pass("warc", "keep what is fetched as WARC files in this `folder`")
	o.pass("warc-size", "begin the next WARC file at this `size` (default 1GB)")
	o.pass("teacher", "`URL` of a chat endpoint in OpenAI's form, whose model marks articles; "+
		"its key is FURROW_TEACHER_KEY")
	o.pass("teacher-model", "`name` of that model")
	return o.WithForget("proxy, warc, teacher, extractor, classifier, scorer")
}

// ForMarks adds the flags of a command that judges a stored crawl with the plugins that it has had.
func (o *Operator) ForMarks() *Operator {
	o.pass("classifier", "`path` of the classifier, if the crawl last ran with one")
	o.pass("scorer", "`path` of the scorer, if the crawl last ran with one")
	return o.WithForget("classifier, scorer")
}

// WithForget adds the flag that gives up some of the settings that a crawl remembers.
func (o *Operator) WithForget(choices string) *Operator {
	o.cmd.Flags().StringSlice("forget", nil, "go on without these `settings`, which the crawl last ran with: "+choices)
	o.passed = append(o.passed, "forget")
	return o
}

func (o *Operator) pass(name, usage string) {
	o.cmd.Flags().String(name, "", usage)
	o.passed = append(o.passed, name)
}

// value is empty unless the command has the flag, and it was given and not turned off.
func (o *Operator) value(name string) string {
	flag := o.cmd.Flags().Lookup(name)
	if flag == nil || flag.Value.String() == flag.DefValue {
		return ""
	}
	if list, isList := flag.Value.(pflag.SliceValue); isList {
		return strings.Join(list.GetSlice(), ",")
	}
	return flag.Value.String()
}

// Plugin is the name to send for a kind of plugin. A path is no name: it becomes the private coordinator's default.
func (o *Operator) Plugin(kind string) string {
	if o.isPath(o.value(kind)) {
		return ""
	}
	return o.value(kind)
}

// NamePlugins sets those of a crawl's plugins for which a flag was given.
func (o *Operator) NamePlugins(s *furrowv1.CrawlSettings) *furrowv1.CrawlSettings {
	fields := map[string]**string{"extractor": &s.Extractor, "classifier": &s.Classifier, "scorer": &s.Scorer}
	for kind, field := range fields {
		if o.value(kind) != "" {
			*field = new(o.Plugin(kind))
		}
	}
	return s
}

func (o *Operator) isPath(value string) bool {
	info, err := os.Stat(value)
	isLocalFile := o.target.Server == "" && o.value("plugin-dir") == "" && err == nil && !info.IsDir()
	return strings.ContainsRune(value, os.PathSeparator) || isLocalFile
}

// Connect runs work against a coordinator that has these settings.
func (o *Operator) Connect(need Need, work func(*client.Client) error) error {
	proxies, err := o.allProxies()
	if err != nil {
		return err
	}
	options, first := local.Options{Proxies: proxies}, ""
	for _, name := range o.passed {
		if o.value(name) != "" {
			options.Flags, first = append(options.Flags, "--"+name+"="+o.value(name)), cmp.Or(first, name)
		}
	}
	for _, kind := range o.plugins {
		if o.isPath(o.value(kind)) {
			options.Flags = append(options.Flags, "--"+kind+"="+o.value(kind))
			first = cmp.Or(first, kind+" with a path")
		}
	}
	if o.target.Server != "" && len(options.Flags)+len(proxies) > 0 {
		const problem = "--%s is a setting of the coordinator, and cannot go with --server: give it to furrowd"
		return fmt.Errorf(problem, cmp.Or(first, "proxy"))
	}
	return o.target.connect(need, options, work)
}

func (o *Operator) allProxies() ([]string, error) {
	proxies := slices.Clone(o.Proxies)
	if o.proxyFile != "" {
		text, err := userfile.ReadText(o.proxyFile)
		if err != nil {
			return nil, fmt.Errorf("--proxies: %w", err)
		}
		for line := range strings.Lines(text) {
			if words := strings.Fields(line); len(words) > 0 && words[0][0] != '#' {
				proxies = append(proxies, words[0])
			}
		}
	}
	// Going direct when a proxy was meant would give the user away.
	if (o.proxyFile != "" || len(o.Proxies) > 0) && strings.TrimSpace(strings.Join(proxies, "")) == "" {
		return nil, errors.New("--proxy or --proxies names no proxy: give one, or leave the flag out")
	}
	return proxies, nil
}
