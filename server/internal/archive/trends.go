package archive

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/archive/story"
	"github.com/furrow/furrow/server/internal/store"
)

const (
	week            = 7 * day
	maxTrendPeriods = 20_000
	// The latest period is compared with a sample of earlierArticles from the time before it.
	earlierArticles = 5000
	maxLatest       = 50_000
	// termsPerStory keeps the many words of one large story from filling the list.
	termsPerStory = 2
)

// unit is a way to cut time into periods.
type unit struct {
	// start gives the beginning of the period that a time is in.
	start        func(time.Time) time.Time
	months, days int
	// past is how many periods the latest is compared with.
	past int
}

func unitOf(by furrowv1.TrendUnit) unit {
	switch by {
	case furrowv1.TrendUnit_TREND_UNIT_WEEK: // Truncate counts from the year 1, which began on a Monday
		return unit{start: func(t time.Time) time.Time { return t.UTC().Truncate(week) }, days: 7, past: 8}
	case furrowv1.TrendUnit_TREND_UNIT_MONTH:
		first := func(t time.Time) time.Time { return t.UTC().Truncate(day).AddDate(0, 0, 1-t.UTC().Day()) }
		return unit{start: first, months: 1, past: 6}
	default:
		return unit{start: func(t time.Time) time.Time { return t.UTC().Truncate(day) }, days: 1, past: 28}
	}
}

func (u unit) back(t time.Time, periods int) time.Time {
	return t.AddDate(0, -periods*u.months, -periods*u.days)
}

// Trends counts articles by period, and finds the rising terms. The request's filter must have been checked.
func Trends(ctx context.Context, db *store.Store, req *furrowv1.GetTrendsRequest) (*furrowv1.GetTrendsResponse, error) {
	days, err := db.ArticlesPerDay(req.GetFilter())
	if err != nil {
		return nil, err
	}
	// A date in the future is a site's mistake, which must not stretch the chart or pass for the latest period.
	now := db.Now()
	days = slices.DeleteFunc(days, func(d store.DayCount) bool { return d.Latest.Truncate(day).After(now) })
	u, reply := unitOf(req.GetBy()), &furrowv1.GetTrendsResponse{}
	reply.Periods = u.count(days, req.GetFilter(), now)
	if req.GetRising() > 0 && len(days) > 0 {
		end := slices.MinFunc([]time.Time{days[len(days)-1].Latest, now}, time.Time.Compare).Add(time.Microsecond)
		reply.Rising, err = rising(ctx, db, req, u, end)
	}
	return reply, err
}

func (u unit) count(days []store.DayCount, filter *furrowv1.ArticleFilter, now time.Time) []*furrowv1.TrendPeriod {
	var first, last time.Time
	switch {
	case filter.GetSince() != nil:
		first, last = filter.GetSince().AsTime(), now
	case len(days) > 0:
		first, last = days[0].Latest, days[len(days)-1].Latest
	default:
		return nil
	}
	if until := filter.GetUntil(); until != nil {
		last = slices.MinFunc([]time.Time{until.AsTime().Add(-time.Microsecond), now}, time.Time.Compare)
	}
	counts := map[time.Time]int{}
	for _, d := range days {
		counts[u.start(d.Latest)] += d.Articles
	}
	var periods []*furrowv1.TrendPeriod
	for at := u.start(last); !at.Before(u.start(first)) && len(periods) < maxTrendPeriods; at = u.back(at, 1) {
		periods = append(periods, &furrowv1.TrendPeriod{Start: timestamppb.New(at), Articles: int32(counts[at])})
	}
	slices.Reverse(periods)
	return periods
}

// rising lists the unusual terms of the period that ends at a time.
func rising(
	ctx context.Context, db *store.Store, req *furrowv1.GetTrendsRequest, u unit, end time.Time,
) ([]*furrowv1.RisingTerm, error) {
	if err := catchUp(ctx, db); err != nil {
		return nil, err
	}
	period := store.Span{Since: u.back(end, 1), Until: end}
	filter := proto.CloneOf(cmp.Or(req.GetFilter(), &furrowv1.ArticleFilter{}))
	latest, err := db.Reports(filter, period, maxLatest)
	if err != nil {
		return nil, err
	}
	filter.Since = nil // what is usual does not depend on how much of the past is shown
	earlier, err := db.Reports(filter, store.Span{Since: u.back(end, 1+u.past), Until: period.Since}, earlierArticles)
	if err != nil {
		return nil, err
	}
	// Without this, "Tuesday" would rise every Tuesday.
	sameTimeOfWeek := func(at time.Time) bool { return u.days == 1 && end.Sub(at)%week <= day }
	filter.Since, filter.Until = timestamppb.New(period.Since), timestamppb.New(period.Until)
	return listRises(db, story.Rises(latest, earlier, sameTimeOfWeek), withCopies(filter), int(req.GetRising()))
}

// listRises spells out up to limit terms, each with its story as the filter shows that.
func listRises(
	db *store.Store, rises []*story.Rise, filter *furrowv1.ArticleFilter, limit int,
) (terms []*furrowv1.RisingTerm, _ error) {
	members, err := db.Members(filter, store.Span{}, MaxItems)
	if err != nil {
		return nil, err
	}
	stories := map[int64]coverage{}
	for _, c := range byStory(members) {
		stories[c[0].Story] = c
	}
	listed, perStory := map[string]bool{"": true}, map[int64]int{}
	for i := 0; i < len(rises) && len(terms) < limit; i++ {
		report := ofCommonestStory(rises[i].Reports)
		if perStory[report.Story] == termsPerStory || stories[report.Story] == nil {
			continue
		}
		term, err := describeRise(describer{db, filter.GetCrawl()}, rises[i], report, stories[report.Story])
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			return nil, err
		}
		if key := strings.ToLower(term.GetTerm()); !listed[key] { // each word of a name spells the same
			listed[key] = true
			perStory[report.Story]++
			terms = append(terms, term)
		}
	}
	return terms, nil
}

func describeRise(d describer, rise *story.Rise, report *store.Report, c coverage) (*furrowv1.RisingTerm, error) {
	a, err := d.db.Article(report.ID)
	if err != nil {
		return nil, err
	}
	entry, err := d.describe(newRanked(c))
	if err != nil {
		return nil, err
	}
	text := store.Text{Headline: a.GetHeadline(), Body: a.GetText(), Language: report.Language}
	return &furrowv1.RisingTerm{
		Term: rise.Spell(d.db.Analyzer(), text), Articles: int32(len(rise.Reports)), Expected: rise.Expected,
		Story: entry,
	}, nil
}

// ofCommonestStory gives a report of the story that has the most of them.
func ofCommonestStory(reports []*store.Report) *store.Report {
	counts := map[int64]int{}
	for _, report := range reports {
		counts[report.Story]++
	}
	return slices.MaxFunc(reports, func(a, b *store.Report) int { return counts[a.Story] - counts[b.Story] })
}
