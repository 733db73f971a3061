package cli

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"

	"github.com/furrow/furrow/client"
	"github.com/furrow/furrow/client/internal/local"
	"github.com/furrow/furrow/client/internal/userfile"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// need says what a command wants of its coordinator.
type need int

const (
	// needPlugins is for commands that store nothing.
	needPlugins need = iota
	// needStored is for commands about a database that exists.
	needStored
	// needStream is needStored for commands that use only Client.Stream, which outlives a coordinator.
	needStream
	needCrawling
)

// operatorFlags are a coordinator's start-up flags, which the command passes to its private one.
type operatorFlags struct {
	proxies               []string
	proxyFile             string
	allowPrivate          bool
	browser               string
	pluginDir             string
	pluginTimeout         string
	retainAge, retainSize string
	warc, warcSize        string
	teacher, teacherModel string
	forget                []string
	// plugins holds the value of each plugin flag by its name.
	plugins map[string]*string
}

func (o *operatorFlags) addNetwork(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVar(&o.proxies, "proxy", nil, "HTTP, HTTPS or SOCKS5 proxy `URL`; several are used in rotation")
	flags.StringVar(&o.proxyFile, "proxies", "", "`file` with a proxy on each line")
	flags.BoolVar(&o.allowPrivate, "allow-private", false, "allow loopback and private IP addresses")
	flags.StringVar(&o.browser, "browser", "", "`path` of Chromium or Chrome, for --render (default: found on PATH)")
	flags.StringVar(&o.pluginTimeout, "plugin-timeout", "",
		"longest `duration` of a plugin's work on one page (default 30s)")
}

func (o *operatorFlags) addRetention(cmd *cobra.Command) {
	cmd.Flags().StringVar(&o.retainAge, "retain-age", "",
		"remove this crawl's articles last found or changed over this `duration` ago, such as 90d")
	cmd.Flags().StringVar(&o.retainSize, "retain-size", "",
		"remove its oldest articles to keep the database under this `size`, such as 10GiB")
}

func (o *operatorFlags) addWARC(cmd *cobra.Command) {
	cmd.Flags().StringVar(&o.warc, "warc", "", "keep what is fetched as WARC files in this `folder`")
	cmd.Flags().StringVar(&o.warcSize, "warc-size", "", "begin the next WARC file at this `size` (default 1GB)")
}

func (o *operatorFlags) addTeacher(cmd *cobra.Command) {
	cmd.Flags().StringVar(&o.teacher, "teacher", "",
		"`URL` of a chat endpoint in OpenAI's form, whose model marks articles; its key is FURROW_TEACHER_KEY")
	cmd.Flags().StringVar(&o.teacherModel, "teacher-model", "", "`name` of that model")
}

func (o *operatorFlags) addForget(cmd *cobra.Command) {
	cmd.Flags().StringSliceVar(&o.forget, "forget", nil,
		"go on without these `settings`, which the crawl last ran with: "+
			"proxy, warc, teacher, extractor, classifier, scorer")
}

func (o *operatorFlags) addPlugins(cmd *cobra.Command, kinds ...string) {
	cmd.Flags().StringVar(&o.pluginDir, "plugin-dir", "",
		"`folder` of the plugins that can be chosen by name (default: beside furrowd)")
	if o.plugins == nil {
		o.plugins = map[string]*string{}
	}
	for _, kind := range kinds {
		if o.plugins[kind] == nil {
			o.plugins[kind] = new(string)
		}
		cmd.Flags().StringVar(o.plugins[kind], kind, "", "the "+kind+": a `path`, or a name in the plugin folder")
	}
}

// pluginName is the name to send for a plugin flag, or nil if the flag was not
// given. A path is no name: it becomes the private coordinator's default.
func (a *app) pluginName(kind string) *string {
	switch value := a.operator.plugins[kind]; {
	case value == nil || *value == "":
		return nil
	case a.isPluginPath(*value):
		return new("")
	default:
		return value
	}
}

func (a *app) isPluginPath(value string) bool {
	info, err := os.Stat(value)
	isLocalFile := a.server == "" && a.operator.pluginDir == "" && err == nil && !info.IsDir()
	return strings.ContainsRune(value, os.PathSeparator) || isLocalFile
}

func (a *app) localOptions(needs need) (local.Options, error) {
	o := &a.operator
	options := local.Options{DB: a.db, Use: local.Reading, Proxies: o.proxies, Log: a.stderr, Interrupt: a.interrupt}
	switch needs {
	case needPlugins:
		options.DB = ""
	case needStream:
		options.Use = local.Streaming
	case needCrawling:
		options.Use = local.Crawling
	}
	pass := func(given bool, flag string, value any) {
		if given {
			options.Flags = append(options.Flags, fmt.Sprintf("--%s=%v", flag, value))
		}
	}
	pass(o.allowPrivate, "allow-private", true)
	pass(o.pluginDir != "", "plugin-dir", o.pluginDir)
	pass(o.pluginTimeout != "", "plugin-timeout", o.pluginTimeout)
	pass(o.browser != "", "browser", o.browser)
	pass(len(o.forget) > 0, "forget", strings.Join(o.forget, ","))
	pass(o.teacher != "", "teacher", o.teacher)
	pass(o.teacherModel != "", "teacher-model", o.teacherModel)
	pass(o.warc != "", "warc", o.warc)
	pass(o.warcSize != "", "warc-size", o.warcSize)
	pass(o.retainAge != "", "retain-age", o.retainAge)
	pass(o.retainSize != "", "retain-size", o.retainSize)
	for kind, value := range o.plugins {
		pass(a.isPluginPath(*value), kind, *value)
	}
	if o.proxyFile != "" {
		text, err := userfile.ReadText(o.proxyFile)
		if err != nil {
			return options, fmt.Errorf("--proxies: %w", err)
		}
		for line := range strings.Lines(text) {
			line = strings.TrimSpace(line)
			if line != "" && line[0] != '#' {
				options.Proxies = append(options.Proxies, strings.Fields(line)[0])
			}
		}
	}
	// Going direct when a proxy was meant would give the user away.
	if (o.proxyFile != "" || len(o.proxies) > 0) && strings.TrimSpace(strings.Join(options.Proxies, "")) == "" {
		return options, errors.New("--proxy or --proxies names no proxy: give one, or leave the flag out")
	}
	return options, nil
}

// withClient runs work against the coordinator that the flags call for.
func (a *app) withClient(needs need, work func(*client.Client) error) error {
	options, err := a.localOptions(needs)
	if err != nil {
		return err
	}
	if a.server == "" {
		if err := a.checkStored(); (needs == needStored || needs == needStream) && err != nil {
			return err
		}
		return local.With(options, work)
	}
	if len(options.Proxies) > 0 {
		options.Flags = append(options.Flags, "--proxy")
	}
	if len(options.Flags) > 0 {
		flag, _, _ := strings.Cut(options.Flags[0], "=")
		if a.operator.plugins[strings.TrimPrefix(flag, "--")] != nil {
			flag += " with a path"
		}
		return fmt.Errorf("%s is a setting of the coordinator, and cannot go with --server: give it to furrowd", flag)
	}
	credentials, err := a.credentials()
	if err != nil {
		return err
	}
	c, err := client.New(a.server, credentials...)
	if err != nil {
		return err
	}
	defer func() { _ = c.Close() }()
	return work(c)
}

// credentials are for --server. The coordinator that holds --db lets its own user in without any.
func (a *app) credentials() (options []grpc.DialOption, _ error) {
	if a.token != "" {
		options = append(options, client.WithToken(a.token))
	}
	if a.tlsCA == "" && !a.tls {
		return options, nil
	}
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if a.tlsCA != "" {
		pem, err := userfile.ReadText(a.tlsCA)
		config.RootCAs = x509.NewCertPool()
		if err != nil || !config.RootCAs.AppendCertsFromPEM([]byte(pem)) {
			return nil, fmt.Errorf("--tls-ca: %w", cmp.Or(err, errors.New(a.tlsCA+" holds no certificate in PEM form")))
		}
	}
	return append(options, client.WithTLS(config)), nil
}

// checkStored keeps a mistyped --db from creating an empty database.
func (a *app) checkStored() error {
	if _, err := os.Stat(a.db); a.server == "" && errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("there is no database at %s: run `furrow crawl` first, or give --db or --server", a.db)
	}
	return nil
}

// crawlName is the name that was given, or else that of the only crawl.
func crawlName(ctx context.Context, c *client.Client, given ...string) (string, error) {
	if len(given) > 0 && given[0] != "" {
		return given[0], nil
	}
	names, err := crawlNames(ctx, c)
	switch {
	case err != nil:
		return "", err
	case len(names) == 0:
		return "", errors.New("there is no crawl yet: start one with `furrow crawl`")
	case len(names) > 1:
		return "", fmt.Errorf("name one of the crawls: %s", strings.Join(names, ", "))
	}
	return names[0], nil
}

func crawlNames(ctx context.Context, c *client.Client) ([]string, error) {
	crawls, err := allCrawls(ctx, c)
	names := make([]string, len(crawls))
	for i, crawl := range crawls {
		names[i] = crawl.GetName()
	}
	return names, err
}

func allCrawls(ctx context.Context, c *client.Client) (crawls []*furrowv1.Crawl, _ error) {
	for crawl, err := range c.Crawls(ctx) {
		if err != nil {
			return nil, err
		}
		crawls = append(crawls, crawl)
	}
	return crawls, nil
}

// completeCrawl offers the names of the crawls to the shell.
func (a *app) completeCrawl(cmd *cobra.Command, _ []string, _ string) (names []string, _ cobra.ShellCompDirective) {
	_ = a.withClient(needStored, func(c *client.Client) (err error) {
		names, err = crawlNames(cmd.Context(), c)
		return err
	})
	return names, cobra.ShellCompDirectiveNoFileComp
}
