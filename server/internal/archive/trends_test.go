package archive

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/store"
)

func TestTrendsCountByPeriodOfPublication(t *testing.T) {
	d := newDesk(t)
	undated := d.article("a.test", 0, "Oats", "Oats.")
	undated.Story.Published = time.Time{}
	d.add(undated, d.article("a.test", 2*day, "Rye", "Rye."), d.article("b.test", 2*day, "Oats", "Oats."),
		d.article("a.test", 5*day, "Rye", "Rye."), d.article("a.test", -9000*day, "Rye", "Rye."))
	ago := func(days time.Duration) *timestamppb.Timestamp { return timestamppb.New(d.now.Add(-days * day)) }
	for want, req := range map[string]*furrowv1.GetTrendsRequest{
		"02-25=1 02-26=0 02-27=0 02-28=2 02-29=0 03-01=1": {},
		"02-19=1 02-26=3":         {By: furrowv1.TrendUnit_TREND_UNIT_WEEK},
		"02-01=3 03-01=1":         {By: furrowv1.TrendUnit_TREND_UNIT_MONTH},
		"02-28=1 02-29=0 03-01=1": {Filter: &furrowv1.ArticleFilter{Match: "oats"}},
		"02-27=0 02-28=1 02-29=0": {Filter: &furrowv1.ArticleFilter{Site: "b.test", Since: ago(3), Until: ago(1)}},
		"":                        {Filter: &furrowv1.ArticleFilter{Match: "zebra"}},
	} {
		var got []string
		for _, period := range must(Trends(t.Context(), d.db, req)).GetPeriods() {
			got = append(got, fmt.Sprintf("%s=%d", period.GetStart().AsTime().Format("01-02"), period.GetArticles()))
		}
		equal(t, req.String(), strings.Join(got, " "), want)
	}
}

func TestRisingTermsAreThoseOfTheLatestPeriodAndNotItsWeekday(t *testing.T) {
	d := newDesk(t)
	var articles []*store.Article
	for n := range 21 * 12 {
		a := d.report(d.Event(), "a.test", time.Duration(n/12)*day+time.Duration(n%12)*time.Minute)
		a.Page.Text = fmt.Sprintf("It was on %s. %s", a.Story.Published.Weekday(), a.Page.GetText())
		articles = append(articles, a)
	}
	for n, detail := range []string{"overnight", "again", "badly", "early"} {
		text := "Water covered the town of Saint Orley " + detail + ". People left Saint Orley in 1999 boats."
		articles = append(articles, d.article(fmt.Sprintf("paper%d.test", n), time.Hour, "Flood in Saint Orley", text))
	}
	d.add(articles...)
	today := &furrowv1.ArticleFilter{Since: timestamppb.New(d.now.Add(-day))}
	rising := must(Trends(t.Context(), d.db, &furrowv1.GetTrendsRequest{Filter: today, Rising: 10})).GetRising()
	var got []string
	for _, term := range rising {
		got = append(got, fmt.Sprintf("%s in %d with %d others", term.GetTerm(), term.GetArticles(), term.GetStory().GetOtherSourceCount()))
	}
	all := strings.Join(got, ", ")
	if !strings.HasPrefix(all, "Saint Orley in 4 with 3 others, Flood in 4 with 3 others") || strings.Contains(all, "Friday") {
		t.Errorf("rising: %s", all)
	}
}
