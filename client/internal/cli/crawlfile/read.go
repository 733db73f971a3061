// Package crawlfile reads and writes the YAML file of `furrow apply`. The keys of a crawl are the flags of
// `furrow crawl`.
package crawlfile

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/furrow/furrow/client/internal/cli/flags"
	"github.com/furrow/furrow/client/internal/userfile"
	"github.com/furrow/furrow/plugins/sdk/units"
	"github.com/furrow/furrow/plugins/sdk/yamlfile"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// keptCookies is how a site's rule names the cookies that it lacks.
const keptCookies = "cookies"

// File is a file of crawls that has been read.
type File struct {
	path   string
	crawls []*crawl
	// hide keeps the values of the environment out of a message.
	hide func(string) string
}

// crawl is one of a file, with the lines that its settings came from.
type crawl struct {
	*flags.Settings
	// labels are those that stand in the file, and not in its lists of seeds.
	labels []*furrowv1.SeedLabels
	line   int
	values []value
}

// value is one that was given to a key.
type value struct {
	key, text string
	line      int
}

// Read reads a file, or standard input for "-".
// addOthers adds the flags of `furrow crawl` that are no crawl's settings.
func Read(path string, addOthers func(*cobra.Command)) (*File, error) {
	content, err := userfile.ReadBytes(path)
	if err != nil {
		return nil, err
	}
	yaml, err := yamlfile.Parse(string(content))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	f := &File{path: path, hide: yaml.Hide}
	const shape = "expected `crawls:`, and under it a list in which each crawl starts with `- name:`"
	if !yamlfile.HasKeys(yaml.Root) {
		yaml.Fail(yaml.Root, shape)
	}
	yaml.Fields(yaml.Root, map[string]func(*yamlfile.Node){"crawls": func(list *yamlfile.Node) {
		if yamlfile.HasKeys(list) {
			yaml.Fail(list, shape)
		}
		yaml.Items(list, func(n *yamlfile.Node) {
			r := reader{Reader: yaml, crawl: &crawl{line: n.Line}, folder: filepath.Dir(path)}
			r.read(n, addOthers)
			f.crawls = append(f.crawls, r.crawl)
		})
	}})
	if yaml.Err() != nil {
		return nil, fmt.Errorf("%s: %w", path, yaml.Err())
	}
	return f, nil
}

// reader reads one crawl.
type reader struct {
	*yamlfile.Reader
	*crawl
	// folder is the file's, from which relative paths count.
	folder string
}

func (r reader) read(n *yamlfile.Node, addOthers func(*cobra.Command)) {
	own, all := &cobra.Command{}, &cobra.Command{}
	r.Settings = flags.AddSettings(own)
	own.Flags().StringVar(&r.Name, "name", "", "")
	plugins := map[string]**string{"extractor": &r.Extractor, "classifier": &r.Classifier, "scorer": &r.Scorer}
	for kind, field := range plugins {
		own.Flags().Func(kind, "", intoPlugin(field))
	}
	addOthers(all)
	keys := pflag.NewFlagSet("furrow crawl", pflag.ContinueOnError)
	keys.AddFlagSet(own.Flags())
	keys.AddFlagSet(all.Flags())
	r.Flags(n, keys, func(flag *pflag.Flag, key, given *yamlfile.Node) {
		if own.Flags().Lookup(flag.Name) == nil {
			r.Fail(key, "%s is not stored with a crawl: give it to the command or the furrowd that runs it", flag.Name)
		}
		r.Values(flag, given, takesList(flag.Name), func(item *yamlfile.Node) { r.item(flag, item) })
		if flag.Name == "seed" && len(r.Seeds) == 0 { // the crawl would go to the topic's own seeds instead
			r.Fail(key, "seed has no value: give one, or remove the key")
		}
	})
	if r.Name == "" {
		r.Fail(n, `a crawl needs a "name"`)
	}
}

func intoPlugin(field **string) func(string) error {
	return func(name string) error {
		if strings.ContainsRune(name, os.PathSeparator) {
			return errors.New("expected a name in the plugin folder; a path is for furrowd, or for the command")
		}
		return flags.IntoText(field)(name)
	}
}

// takesList is true of the flags that may be repeated. All others fill a field that holds one value.
func takesList(flag string) bool {
	fields := (&furrowv1.CrawlSettings{}).ProtoReflect().Descriptor().Fields()
	field := fields.ByName(protoreflect.Name(flags.Field(flag)))
	return field == nil || field.IsList() || flag == "match" || flag == "also"
}

// item reads one value of a key.
func (r reader) item(flag *pflag.Flag, n *yamlfile.Node) {
	switch hasKeys := yamlfile.HasKeys(n); {
	case hasKeys && flag.Name == "seed":
		r.labelledSeed(flag, n)
	case hasKeys && strings.HasPrefix(flag.Name, "site-"):
		r.Pairs(n, func(site, given *yamlfile.Node) {
			joint := "="
			if strings.Contains(site.Value, "=") { // YAML has split DOMAIN=Name: value at its colon
				joint = ": "
			}
			r.Values(flag, given, true, func(n *yamlfile.Node) { r.set(flag, n, site.Value+joint+r.Expanded(flag, n)) })
		})
	case hasKeys && flag.Name == "topic":
		r.Fail(n, "topic takes a name or a file; for a topic's own text, put | after `topic:`")
	case flag.Name == "topic" && strings.Contains(n.Value, "\n"):
		r.TopicFile = n.Value
		r.values = append(r.values, value{key: flag.Name, line: n.Line})
	default:
		r.set(flag, n, r.Expanded(flag, n))
	}
}

func (r reader) labelledSeed(flag *pflag.Flag, n *yamlfile.Node) {
	entry := &furrowv1.SeedLabels{Labels: map[string]string{}}
	r.Fields(n, map[string]func(*yamlfile.Node){
		"url": func(n *yamlfile.Node) {
			entry.Seed = r.Expanded(flag, n)
			r.set(flag, n, entry.GetSeed())
		},
		"labels": func(n *yamlfile.Node) {
			r.Pairs(n, func(name, text *yamlfile.Node) { entry.Labels[name.Value] = r.Text(text) })
		},
	})
	if entry.GetSeed() == "" {
		r.Fail(n, `a seed with labels needs a "url"`)
	}
	r.labels = append(r.labels, entry)
}

// set gives a text to its flag, but for what means more in a file than on the command line.
func (r reader) set(flag *pflag.Flag, n *yamlfile.Node, text string) {
	r.values = append(r.values, value{key: flag.Name, text: text, line: n.Line})
	domain, rest, hasRest := strings.Cut(text, "=")
	switch flag.Name {
	case "seeds", "blocklist":
		text = r.pathOf(text)
	case "topic":
		if !flags.IsTopicFile(text, r.pathOf(text)) {
			r.Topic = text
			return
		}
		text = r.pathOf(text)
	case "since":
		if age, err := units.ParseDuration(text); err == nil {
			r.SinceAge = durationpb.New(age)
		}
	case "site-cookies":
		if !hasRest {
			r.Sites = append(r.Sites, &furrowv1.SiteRule{Domain: domain, Withheld: []string{keptCookies}})
			return
		}
		text = domain + "=" + r.pathOf(rest)
	case "site-header":
		if hasRest && !strings.Contains(text, ":") {
			r.Sites = append(r.Sites, &furrowv1.SiteRule{Domain: domain, Withheld: []string{strings.TrimSpace(rest)}})
			return
		}
	}
	r.Set(flag, n, text)
}

func (r reader) pathOf(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(r.folder, path)
}
