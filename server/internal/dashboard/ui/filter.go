package ui

import (
	"cmp"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// filter is what a list of articles is narrowed to, as it stands in the URL.
type filter struct {
	Query, Site, Language, Category string
	// About is not empty if Query is a question, of which any word will do.
	About string
	// Label is a name and a value, with "=" between them.
	Label string
	// From and To are days in UTC, and both are included.
	From, To string
}

func (r *request) filter() filter {
	return filter{
		Query: r.value("query"), Site: r.value("site"), Language: r.value("language"), Category: r.value("category"),
		Label: r.value("label"), From: r.value("from"), To: r.value("to"), About: r.value("about"),
	}
}

// pairs are the arguments of a link that keeps the filter, followed by others.
func (f filter) pairs(others ...string) []string {
	own := []string{
		"query", f.Query, "site", f.Site, "language", f.Language, "category", f.Category,
		"label", f.Label, "from", f.From, "to", f.To, "about", f.About,
	}
	return append(own, others...)
}

// Narrowed is true if anything but the query is set.
func (f filter) Narrowed() bool {
	return f != filter{Query: f.Query, About: f.About}
}

// withoutQuestion is for what cannot rank its articles, since a question leaves out hardly any.
func (f filter) withoutQuestion() filter {
	if f.About != "" {
		f.Query, f.About = "", ""
	}
	return f
}

// forAPI leaves out the query, which a search takes apart from its filter.
func (f filter) forAPI(crawl string) (*furrowv1.ArticleFilter, error) {
	since, sinceErr := parseDay("From", f.From, 0)
	until, untilErr := parseDay("To", f.To, 1)
	wanted := &furrowv1.ArticleFilter{
		Crawl: crawl, Site: f.Site, Language: f.Language, Category: f.Category, Since: since, Until: until,
	}
	if f.Label != "" {
		name, value, found := strings.Cut(f.Label, "=")
		if !found {
			return nil, invalid("Label: write its name and its value, like country=Ireland")
		}
		wanted.Labels = map[string]string{name: value}
	}
	return wanted, cmp.Or(sinceErr, untilErr)
}

// parseDay gives the start of a day some days after the one written, or nil for no text.
func parseDay(label, text string, daysLater int) (*timestamppb.Timestamp, error) {
	if text == "" {
		return nil, nil
	}
	start, err := time.Parse(time.DateOnly, text)
	if err != nil {
		return nil, invalid("%s: write the day like 2026-03-31", label)
	}
	return timestamppb.New(start.AddDate(0, 0, daysLater)), nil
}
