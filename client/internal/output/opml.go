package output

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"iter"
	"net/url"
	"strings"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

type outline struct {
	Text     string     `xml:"text,attr"`
	Type     string     `xml:"type,attr,omitempty"`
	Feed     string     `xml:"xmlUrl,attr,omitempty"`
	Site     string     `xml:"htmlUrl,attr,omitempty"`
	Link     string     `xml:"url,attr,omitempty"`
	Outlines []*outline `xml:"outline"`
}

// WriteOPML writes the watched sources, each by its feed if it has one, and in its folder if it has one.
func WriteOPML(out io.Writer, title string, sources iter.Seq2[*furrowv1.Source, error]) error {
	body := &outline{}
	folders, written := map[string]*outline{"": body}, map[string]bool{}
	for source, err := range sources {
		if err != nil {
			return err
		}
		for _, seed := range entriesOf(source) {
			address := cmp.Or(seed.GetFeedUrl(), seed.GetUrl())
			if written[address] {
				continue
			}
			written[address] = true
			name, _, _ := strings.Cut(seed.GetLabels()["folder"], "; ")
			if folders[name] == nil {
				folders[name] = &outline{Text: Safe(name)}
				body.Outlines = append(body.Outlines, folders[name])
			}
			folders[name].Outlines = append(folders[name].Outlines, outlineOf(seed))
		}
	}
	document := struct {
		XMLName xml.Name `xml:"opml"`
		Version string   `xml:"version,attr"`
		Title   string   `xml:"head>title"`
		Body    struct {
			Outlines []*outline `xml:"outline"`
		} `xml:"body"`
	}{Version: "2.0", Title: Safe(title)}
	document.Body.Outlines = body.Outlines
	text, err := xml.MarshalIndent(document, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(out, "%s%s\n", xml.Header, text)
	}
	return err
}

func isWatched(status furrowv1.SourceStatus) bool {
	return status == furrowv1.SourceStatus_SOURCE_STATUS_SEED || status == furrowv1.SourceStatus_SOURCE_STATUS_PINNED ||
		status == furrowv1.SourceStatus_SOURCE_STATUS_DISCOVERED
}

// entriesOf lists each seed that is a feed, since the user subscribed to it, and one seed for each other host.
// A site without seeds is listed by its best feed or page.
func entriesOf(source *furrowv1.Source) (entries []*furrowv1.Seed) {
	hosts := map[string]bool{}
	for _, wantFeeds := range [...]bool{true, false} {
		for _, seed := range source.GetSeeds() {
			host := strings.TrimPrefix(frontPage(seed).Host, "www.")
			isFeed := seed.GetFeedUrl() == seed.GetUrl()
			if isWatched(seed.GetStatus()) && isFeed == wantFeeds && (isFeed || !hosts[host]) {
				hosts[host] = true
				entries = append(entries, seed)
			}
		}
	}
	// A site that once had a seed and has no watched page has moved, and is listed under its new name.
	moved := source.GetStatus() != furrowv1.SourceStatus_SOURCE_STATUS_DISCOVERED && len(source.GetWatchedPages()) == 0
	if len(source.GetSeeds()) > 0 || !isWatched(source.GetStatus()) || moved {
		return entries
	}
	best := &furrowv1.Seed{}
	for _, page := range source.GetWatchedPages() {
		best.Url = cmp.Or(best.GetUrl(), page.GetUrl())
		if page.GetFeed() && best.GetFeedUrl() == "" {
			best.FeedUrl, best.FeedTitle = page.GetUrl(), page.GetTitle()
		}
	}
	best.Url = cmp.Or(best.GetUrl(), source.GetUrl())
	return []*furrowv1.Seed{best}
}

func frontPage(seed *furrowv1.Seed) *url.URL {
	scheme, rest, _ := strings.Cut(seed.GetUrl(), "://")
	host, _, _ := strings.Cut(rest, "/")
	return &url.URL{Scheme: scheme, Host: host, Path: "/"}
}

func outlineOf(seed *furrowv1.Seed) *outline {
	home, labels := frontPage(seed), seed.GetLabels()
	text := Safe(cmp.Or(labels["title"], labels["name"], seed.GetFeedTitle(), home.Host))
	if seed.GetFeedUrl() == "" {
		return &outline{Text: text, Type: "link", Link: seed.GetUrl()}
	}
	return &outline{Text: text, Type: "rss", Feed: seed.GetFeedUrl(), Site: home.String()}
}
