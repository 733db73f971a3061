package dashboard

import (
	"cmp"
	"encoding/xml"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/dashboard/ui"
)

const feedEntries = 50

type atomFeed struct {
	XMLName xml.Name    `xml:"http://www.w3.org/2005/Atom feed"`
	ID      string      `xml:"id"`
	Title   string      `xml:"title"`
	Updated time.Time   `xml:"updated"`
	Author  atomAuthor  `xml:"author"`
	Self    atomLink    `xml:"link"`
	Entries []atomEntry `xml:"entry"`
}

// Atom takes a title or a summary without a type for plain text.
type atomEntry struct {
	ID        string       `xml:"id"`
	Title     string       `xml:"title"`
	Link      atomLink     `xml:"link"`
	Updated   time.Time    `xml:"updated"`
	Published *time.Time   `xml:"published"`
	Authors   []atomAuthor `xml:"author"`
	Summary   string       `xml:"summary"`
}

type atomLink struct {
	Rel  string `xml:"rel,attr,omitempty"`
	Href string `xml:"href,attr"`
}

type atomAuthor struct {
	Name string `xml:"name"`
}

func (c Config) feed(w http.ResponseWriter, r *http.Request) {
	name := strings.ToValidUTF8(strings.TrimSuffix(r.PathValue("crawl"), ".atom"), "")
	filter, err := feedFilter(name, r.URL.RawQuery)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	reply, err := furrowv1.NewCrawlerServiceClient(c.API).ListArticles(withToken(r, c.readersToken(r)),
		&furrowv1.ListArticlesRequest{Filter: filter, NewestFirst: true, DistinctUrls: true, PageSize: feedEntries})
	if err != nil {
		refuse(w, err)
		return
	}
	feed := atomFeed{
		ID:      "urn:furrow:crawl:" + url.PathEscape(name),
		Title:   cmp.Or(name, "Furrow"),
		Updated: time.Unix(0, 0).UTC(),
		Author:  atomAuthor{"Furrow"},
	}
	feed.Self = atomLink{Rel: "self", Href: ownURL(r)}
	if r.URL.RawQuery != "" { // readers take feeds with one id for the same
		feed.ID += ":" + url.QueryEscape(r.URL.Query().Encode())
	}
	if filter.GetMatch() != "" {
		feed.Title += ": " + filter.GetMatch()
	}
	for _, a := range reply.GetArticles() {
		updated := cmp.Or(a.GetEditedAt(), a.GetFirstSeenAt())
		entry := atomEntry{Title: a.GetHeadline(), Updated: updated.AsTime(), Summary: a.GetSummary()}
		entry.ID = "urn:furrow:article:" + a.GetUid()
		entry.Link.Href = a.GetUrl()
		if a.GetPublishedAt() != nil {
			entry.Published = new(a.GetPublishedAt().AsTime())
		}
		for _, author := range a.GetAuthors() {
			entry.Authors = append(entry.Authors, atomAuthor{author})
		}
		feed.Entries = append(feed.Entries, entry)
		if entry.Updated.After(feed.Updated) {
			feed.Updated = entry.Updated
		}
	}
	w.Header().Set("Content-Type", "application/atom+xml; charset=utf-8")
	_, _ = io.WriteString(w, xml.Header)
	_ = xml.NewEncoder(w).Encode(feed) // only the reader's going away can fail it
}

// ownURL is the URL that the reader asked for, also when a reverse proxy has ended its TLS.
func ownURL(r *http.Request) string {
	target := url.URL{Scheme: "http", Host: r.Host, Path: r.URL.Path, RawQuery: r.URL.RawQuery}
	if ui.IsHTTPS(r) {
		target.Scheme = "https"
	}
	return target.String()
}
