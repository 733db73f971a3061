package flags

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/furrow/furrow/client"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// Settings are a crawl's settings, and the lists that are still to be read into them.
type Settings struct {
	*furrowv1.CrawlSettings
	seeds, blocked SiteLists
}

// ReadLists completes the settings.
func (f *Settings) ReadLists(ctx context.Context, c *client.Client, say func(string, ...any)) error {
	seeds, err := f.seeds.Read(ctx, c, say)
	if err != nil {
		return err
	}
	blocked, err := f.blocked.Read(ctx, c, say)
	f.Seeds, f.SeedLabels = append(f.Seeds, seeds.GetSites()...), seeds.GetSeedLabels()
	f.BlockedDomains = append(f.BlockedDomains, blocked.GetSites()...)
	return err
}

// AddSettings adds the flags of a crawl's settings. Only those that are given end up set.
func AddSettings(cmd *cobra.Command) *Settings {
	s, flags := &furrowv1.CrawlSettings{}, cmd.Flags()
	f := &Settings{CrawlSettings: s, seeds: SiteLists{labelled: true}, blocked: SiteLists{Blocklist: true}}
	Group(cmd)
	const seedUsage = "`URL` of a page, feed or sitemap to start from; may be repeated (default: the topic's own)"
	flags.Func("seed", seedUsage, func(url string) error {
		s.Seeds = append(s.Seeds, url)
		return checkOneSeed(url)
	})
	const seedsUsage = "`file` of seeds, as text, CSV or OPML; columns such as name and country become labels"
	flags.Func("seeds", seedsUsage, func(path string) error {
		err := f.seeds.Add(path)
		if errors.Is(err, fs.ErrNotExist) {
			return errors.New("there is no such file: correct its path, or give a URL as --seed")
		}
		return err
	})
	flags.StringSliceVar(&f.seeds.labelColumns, "label-column", nil,
		"also make labels of the columns of --seeds with these `headings`")
	AddTopic(cmd, s)
	AddMatch(cmd, s)
	flags.BoolFunc("literal", "keep the topic to its own words: learn nothing from the crawl", intoBool(&s.Literal))
	flags.Func("seed-search",
		"with no seeds: `URL` of a search service, with {query} in it, whose results to start from",
		IntoText(&s.SeedSearch))
	flags.Func("strategy", "the order of fetching, by `name`: "+strings.Join(Strategies(), ", ")+" (default focused)",
		IntoText(&s.Strategy))
	CompleteWith(cmd, "strategy", Strategies()...)
	AddChoice(cmd, "focus", &s.Focus,
		"`soft` goes through a few off-topic pages (the default); hard follows only on-topic ones")
	AddChoice(cmd, "scope", &s.Scope, "`seeds` for their sites alone (the default), or web")

	flags.BoolFunc("watch", "never end: keep visiting the pages that have new articles", intoBool(&s.Watch))
	flags.Func("min-revisit", "least `duration` between two visits of a watched page (default 2m)",
		IntoDuration(&s.MinRevisit))
	flags.Func("max-revisit", "longest `duration` between them (default 24h)", IntoDuration(&s.MaxRevisit))
	AddChoice(cmd, "revisit", &s.Revisit,
		"`adaptive` visits each page by its rate of new links (the default); uniform visits all at --min-revisit")

	flags.Func("max-pages", "stop after `N` requests, not counting robots.txt", intoInt(&s.MaxPages))
	flags.Func("max-depth", "go at most `N` links from a seed; 0 is the seeds alone, so a seed feed needs 1",
		intoInt(&s.MaxDepth))
	flags.Func("max-time", "stop after running for this `duration`", IntoDuration(&s.MaxTime))
	flags.Func("max-articles", "stop after `N` articles", intoInt(&s.MaxArticles))
	flags.Func("max-articles-per-site", "take at most `N` articles from one site", intoInt(&s.MaxArticlesPerSite))
	flags.Func("since", "leave out articles from before this `date` or age, such as 2026-03-01 or 7d",
		IntoTime(&s.Since))

	AddChoice(cmd, "render", &s.Render,
		"run pages' scripts in Chromium: `never` (the default), auto for those that need it, or always")
	flags.BoolFunc("pdf", "make articles of PDFs, with Poppler's pdftotext", intoBool(&s.Pdf))
	flags.BoolFunc("forms", "fill in search forms with the topic's terms", intoBool(&s.Forms))
	flags.Func("max-form-requests", "make at most `N` requests to the forms of one site (default 200)",
		intoInt(&s.MaxFormRequests))

	flags.Func("delay", "politeness delay: the `duration` between requests to one host (default 1s)",
		IntoDuration(&s.Delay))
	flags.Func("timeout", "longest `duration` of a request (default 30s)", IntoDuration(&s.Timeout))
	flags.Func("concurrency", "`N` requests at once over all hosts (default 0: from 16 up, as slow hosts call for)",
		intoInt(&s.Concurrency))
	flags.Func("user-agent", "`text` of the User-Agent header", IntoText(&s.UserAgent))

	flags.StringArrayVar(&s.Include, "include", nil,
		"follow only links whose URL matches this `regexp`; may be repeated")
	flags.StringArrayVar(&s.Exclude, "exclude", nil, "follow no link whose URL matches this `regexp`; may be repeated")
	flags.Func("block", "fetch nothing from this `domain`; may be repeated", func(domain string) error {
		s.BlockedDomains = append(s.BlockedDomains, strings.Split(domain, ",")...)
		return nil
	})
	flags.Func("blocklist", "`file` of domains to block, plain or in hosts-file form", f.blocked.Add)
	addSiteRules(cmd, s)

	flags.Func("max-page-bytes", "largest uncompressed `size` of a page (default 16MiB)", intoSize(&s.MaxPageBytes))
	flags.Func("max-sitemap-bytes", "largest uncompressed `size` of a sitemap (default 64MiB)",
		intoSize(&s.MaxSitemapBytes))
	flags.Func("max-sitemap-age",
		"skip sitemap entries older than this `duration`; 0 for none (default 365d with --watch and no --since)",
		IntoDuration(&s.MaxSitemapAge))
	flags.Func("max-links", "take at most `N` links from a page (default 5000)", intoInt(&s.MaxLinks))
	flags.Func("max-url-length", "skip URLs longer than `N` bytes (default 2048)", intoInt(&s.MaxUrlLength))

	flags.BoolFunc("keep-html", "keep the pages, compressed, so that furrow reclassify can extract them again",
		intoBool(&s.KeepHtml))
	flags.BoolFunc("markdown", "also give each article's body as Markdown", intoBool(&s.Markdown))
	flags.BoolFunc("processed-text", "also give each article's text without stop words", intoBool(&s.ProcessedText))
	return f
}

// Strategies are those that the stock programs have. Another scorer may offer others.
func Strategies() []string {
	return []string{
		"focused", "best-first", "naive-bayes", "semantic", "genetic",
		"bfs", "dfs", "path-ascending", "pagerank", "opic",
	}
}

var (
	// severalURLs matches a comma within a host, or one before a second URL in a path.
	severalURLs = regexp.MustCompile(`^(?i:https?://)?[^/?@]*,[^/?@]*(?:[/?]|$)|^[^?]*, *(?i:https?://)`)
	seedList    = regexp.MustCompile(`(?i)\.(?:txt|csv|tsv|opml)$`)
)

// checkOneSeed refuses what would be stored as the URL of a site that does not exist.
func checkOneSeed(url string) error {
	if severalURLs.MatchString(url) {
		return errors.New("expected one URL: repeat --seed for each")
	}
	info, err := os.Stat(url)
	if err == nil && info.Mode().IsRegular() && seedList.MatchString(url) {
		return errors.New("that is a file: give it as --seeds")
	}
	return nil
}
