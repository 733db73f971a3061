package ui

import (
	"cmp"
	"net/url"
	"strconv"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/furrow/furrow/plugins/sdk/query"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

const (
	allDays     = "all"
	maxDays     = 3660
	latestFirst = "latest"
)

// filter is what a list of articles is narrowed to, as it stands in the URL.
type filter struct {
	Query, Site, Language, Category string
	// About is not empty if Query is a question, of which any word will do.
	About string
	// Sort is latestFirst if the matches of Query are listed by date, and not the best first.
	Sort string
	// Label is a name and a value, with "=" between them.
	Label string
	// From and To are days in UTC, and both are included.
	From, To string
	// Days is a number of days back from now, or "all". It holds only without From and To.
	Days string
}

func (r *request) filter() filter {
	f := filter{
		Query: r.value("query"), Site: r.value("site"), Language: r.value("language"), Category: r.value("category"),
		Label: r.value("label"), From: r.value("from"), To: r.value("to"), About: r.value("about"),
		Sort: r.value("sort"),
	}
	if f.From == "" && f.To == "" {
		f.Days = r.value("days")
	}
	return f
}

// pairs are the arguments of a link that keeps the filter, followed by others.
func (f filter) pairs(others ...string) []string {
	own := []string{
		"query", f.Query, "site", f.Site, "language", f.Language, "category", f.Category,
		"label", f.Label, "from", f.From, "to", f.To, "days", f.Days, "about", f.About, "sort", f.Sort,
	}
	return append(own, others...)
}

// Narrowed is true if anything but the query and the number of days is set.
func (f filter) Narrowed() bool {
	return f != filter{Query: f.Query, About: f.About, Sort: f.Sort, Days: f.Days}
}

// Period completes a phrase such as "12 stories". It is empty for all time.
func (f filter) Period() string {
	switch {
	case f.From != "" && f.From == f.To:
		return "published on " + f.From
	case f.From != "" && f.To != "":
		return "published from " + f.From + " to " + f.To
	case f.From != "":
		return "published since " + f.From
	case f.To != "":
		return "published up to " + f.To
	case f.Days == "1":
		return "published in the last 24 hours"
	case f.Days != "" && f.Days != allDays:
		return "published in the last " + f.Days + " days"
	default:
		return ""
	}
}

// withQuery is forAPI with the query as the match, for the calls that take no query of their own.
func (f filter) withQuery(crawl string) (*furrowv1.ArticleFilter, error) {
	wanted, err := f.forAPI(crawl)
	if err == nil {
		wanted.Match = f.Query
	}
	return wanted, err
}

// isExact is false of a question, and of any other text that a search takes but a filter does not.
func (f filter) isExact() bool {
	_, err := query.Parse(f.Query)
	return f.Query == "" || err == nil && f.About == ""
}

// ByDate is true if the list has the latest first.
func (f filter) ByDate() bool {
	return f.Query == "" || f.Sort == latestFirst && f.isExact()
}

// forAPI leaves out the query, which a search takes apart from its filter.
func (f filter) forAPI(crawl string) (*furrowv1.ArticleFilter, error) {
	since, sinceErr := parseDay("From", f.From, 0)
	until, untilErr := parseDay("To", f.To, 1)
	if f.Days != "" && f.Days != allDays {
		days, _ := strconv.Atoi(f.Days)
		if days < 1 || days > maxDays {
			return nil, invalid("Period: choose one from the list")
		}
		since = timestamppb.New(time.Now().AddDate(0, 0, -days))
	}
	wanted := &furrowv1.ArticleFilter{
		Crawl: crawl, Site: f.Site, Language: f.Language, Category: f.Category, Since: since, Until: until,
		IncludeDuplicates: f.Site != "", // a site has also run what it has copied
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

// filterOf undoes withQuery.
func filterOf(wanted *furrowv1.ArticleFilter) filter {
	f := filter{
		Query: wanted.GetMatch(), Site: wanted.GetSite(),
		Language: wanted.GetLanguage(), Category: wanted.GetCategory(),
	}
	for name, value := range wanted.GetLabels() {
		f.Label = name + "=" + value
	}
	if since := wanted.GetSince(); since != nil {
		f.From = since.AsTime().Format(time.DateOnly)
	}
	if until := wanted.GetUntil(); until != nil {
		f.To = until.AsTime().Add(-time.Nanosecond).Format(time.DateOnly)
	}
	return f
}

// feed is the URL of the Atom feed of what passes the filter. A feed is about what comes next, so it has no period.
func (f filter) feed(crawl string) string {
	duplicates := ""
	if f.Site != "" {
		duplicates = "true"
	}
	return link("feeds/"+url.PathEscape(crawl)+".atom", "match", f.Query, "site", f.Site, "language", f.Language,
		"category", f.Category, "label", f.Label, "duplicates", duplicates)
}

// filterForm is the search box with its filters.
type filterForm struct {
	Filter filter
	Values *furrowv1.ListFilterValuesResponse
	// Open shows the filters unfolded.
	Open bool
	// Periods are links that change only the period.
	Periods []periodLink
}

type periodLink struct {
	Label, Link string
	Chosen      bool
}

func (r *request) filterForm(page string, f filter) (form filterForm, err error) {
	form.Filter, form.Open = f, r.filter().Narrowed()
	for _, period := range []option{{"1", "24 hours"}, {"7", "7 days"}, {"30", "30 days"}, {allDays, "All time"}} {
		other := f
		other.From, other.To, other.Days = "", "", period.Value
		form.Periods = append(form.Periods,
			periodLink{period.Label, r.link(page, other.pairs()...), other.Period() == f.Period()})
	}
	form.Values, err = r.api.ListFilterValues(r.ctx, &furrowv1.ListFilterValuesRequest{Crawl: r.crawl.GetName()})
	return form, err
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
