package archive

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/archive/story"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/web/dedup"
	"github.com/furrow/furrow/server/internal/web/newsgen"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

// desk is a database into which a test writes made-up news. Its clock stands at noon on a Friday.
type desk struct {
	*newsgen.Writer
	t       testing.TB
	db      *store.Store
	now     time.Time
	crawlID int64
	written int
}

func newDesk(t testing.TB) *desk {
	d := &desk{Writer: newsgen.New(1), t: t, now: time.Date(2024, 3, 1, 12, 0, 0, 0, time.UTC)}
	d.db = must(store.Open(filepath.Join(t.TempDir(), "x.db")))
	t.Cleanup(func() { _ = d.db.Close() })
	d.db.Clock = func() time.Time { return d.now.Add(-time.Second) }
	d.useNewCrawl("first")
	return d
}

// withPast adds unrelated articles from years before, which show what words are common. Their ids are out of the way.
func (d *desk) withPast() *desk {
	now, crawlID := d.now, d.crawlID
	d.now = now.Add(-1000 * day)
	d.useNewCrawl("past")
	var past []*store.Article
	for n := range 30 {
		past = append(past, d.report(d.Event(), "past.test", time.Hour))
		past[n].ID = int64(1000 + n)
	}
	d.add(past...)
	d.now, d.crawlID, d.written = now, crawlID, 0
	return d
}

func (d *desk) useNewCrawl(name string) {
	must(0, d.db.Update(func(t *store.Tx) { d.crawlID = t.AddCrawl(name, d.now) }))
}

func (d *desk) article(site string, age time.Duration, headline, text string) *store.Article {
	d.written++
	return &store.Article{
		Page:  &furrowv1.Page{Url: fmt.Sprintf("http://%s/%d", site, d.written), Headline: headline, Text: text, Language: "en"},
		Story: &dedup.Story{Site: site, Published: d.now.Add(-age)}, SeenAt: d.now,
		Verdict: &furrowv1.Verdict{Relevant: true, Relevance: 0.5},
	}
}

// retell writes 400 words whose opening dwells on the event, as that of real news does. Two reports of one event
// then have a likeness near that of real ones, and without such an opening far less.
func retell(news *newsgen.Writer, event newsgen.Event) (headline, text string) {
	headline, text = news.Report(event, 240)
	for range 20 {
		sentence, _ := news.Report(event, 0)
		text = sentence + ". " + text
	}
	return headline, text
}

func (d *desk) report(event newsgen.Event, site string, age time.Duration) *store.Article {
	headline, text := retell(d.Writer, event)
	return d.article(site, age, headline, text)
}

func (d *desk) add(articles ...*store.Article) *store.Article {
	must(0, d.db.Update(func(t *store.Tx) {
		for _, a := range articles {
			t.AddArticle(d.crawlID, a)
		}
	}))
	return articles[0]
}

func (d *desk) change(a *store.Article, kind furrowv1.EventKind, change func(*store.Article)) {
	before := *a
	a.Page, a.Verdict = proto.CloneOf(a.Page), proto.CloneOf(a.Verdict)
	change(a)
	amendments := []store.Amendment{{From: &before, To: a, Event: kind}}
	must(0, d.db.Update(func(t *store.Tx) { t.Apply(d.crawlID, &store.Change{Articles: amendments}) }))
}

// stories gives each story's id with those of its articles.
func (d *desk) stories() string {
	recent := &furrowv1.ArticleFilter{Since: timestamppb.New(d.now.Add(-500 * day))}
	_, clusters, err := Clusters(d.t.Context(), d.db, &furrowv1.ListClustersRequest{Filter: recent, MinSize: 1}, MaxItems)
	var all []string
	for _, c := range must(clusters, err) {
		var ids []string
		for _, member := range slices.Backward(c.GetMembers()) {
			ids = append(ids, member.GetArticleId())
		}
		all = append(all, c.GetId()+":"+strings.Join(ids, ","))
	}
	return strings.Join(slices.Sorted(slices.Values(all)), " ")
}

func (d *desk) digest(req *furrowv1.GetDigestRequest) (stories []*furrowv1.DigestStory) {
	req.Filter = cmp.Or(req.GetFilter(), &furrowv1.ArticleFilter{})
	req.Filter.Until = timestamppb.New(d.now)
	for _, section := range must(Digest(d.t.Context(), d.db, req)).GetSections() {
		stories = append(stories, section.GetStories()...)
	}
	return stories
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func TestPlantedStoriesAreFoundHoweverTheyArrive(t *testing.T) {
	for _, size := range []struct{ articles, atOnce int }{{30, 1}, {100, 100}, {500, 50}} {
		d, random := newDesk(t), rand.New(rand.NewPCG(1, 2))
		var articles []*store.Article
		truth := map[string]int{}
		for n := 0; len(articles) < size.articles; n++ {
			event, age := d.Event(), time.Duration(random.IntN(40))*day
			for range 1 + n%2*(1+random.IntN(8)) {
				a := d.report(event, "a.test", age+time.Duration(random.IntN(48))*time.Hour)
				articles, truth[a.Page.GetUrl()] = append(articles, a), n
			}
		}
		random.Shuffle(len(articles), func(i, j int) { articles[i], articles[j] = articles[j], articles[i] })
		for some := range slices.Chunk(articles, size.atOnce) {
			d.add(some...)
			must(story.CatchUp(t.Context(), d.db))
		}
		var found [][]int
		var planted []int
		for _, c := range byStory(must(d.db.Members(nil, store.Span{}, MaxItems))) {
			var events []int
			for _, member := range c {
				events = append(events, truth[member.URL])
			}
			found, planted = append(found, events), append(planted, events...)
		}
		f1 := newsgen.PairwiseF1(found, planted)
		if t.Logf("%+v: F1 %.3f", size, f1); f1 < 0.9 {
			t.Fail()
		}
	}
}

func TestReportsThatShareOnlyTheirPhrasesStayApartInASmallArchive(t *testing.T) {
	d := newDesk(t)
	for _, report := range [][2]string{
		{"Wheat ship aground off Varna", "The Liberian vessel Astra is aground off Varna with 30,000 tonnes of wheat, the " +
			"shipping agency said. Tugs from Varna failed to free the Astra in heavy weather."},
		{"Sugar ship docks at Leith", "The Liberian vessel Boreal has docked at Leith with 4,000 tonnes of sugar, the " +
			"shipping agency said. The Boreal lost her engine in heavy weather and was towed to Leith."},
		{"Astra still stuck near Varna", "Salvors began to unload wheat from the Astra, which ran aground near Varna on " +
			"Monday. Officials in Varna hope that tugs can refloat the Astra by Friday."},
		{"Dairies cut the price of milk", "Dairies will pay farmers two cents less for milk from May, officials said."},
	} {
		d.add(d.article("a.test", time.Hour, report[0], report[1]))
	}
	equal(t, "stories", d.stories(), "1:1,3 2:2 4:4")
}

func TestTheSameWordsMonthsApartAreTwoStories(t *testing.T) {
	d := newDesk(t).withPast()
	harvest := d.Event()
	d.add(d.report(harvest, "a.test", time.Hour), d.report(harvest, "b.test", day), d.report(harvest, "a.test", 90*day))
	equal(t, "stories", d.stories(), "1:1,2 3:3")
}

func TestAnUndatedReportJoinsAnOldStoryThatWasFetchedWithIt(t *testing.T) {
	d := newDesk(t).withPast()
	fire := d.Event()
	d.add(d.report(fire, "a.test", 400*day))
	equal(t, "before", d.stories(), "1:1")
	undated := d.report(fire, "b.test", 0)
	undated.Story.Published = time.Time{}
	d.add(undated)
	equal(t, "after", d.stories(), "1:1,2")
}

func TestAStoryKeepsItsIDThroughEditsRetractionsAndRemovals(t *testing.T) {
	d := newDesk(t).withPast()
	fire := d.Event()
	first := d.add(d.report(fire, "a.test", time.Hour))
	equal(t, "at first", d.stories(), "1:1")
	d.useNewCrawl("second")
	earlier := d.add(d.report(fire, "b.test", 5*time.Hour), d.report(fire, "c.test", 0))
	equal(t, "with an earlier report", d.stories(), "1:1,2,3")
	d.change(earlier, furrowv1.EventKind_EVENT_KIND_UPDATED, func(a *store.Article) { a.Page.Text += " More follows." })
	equal(t, "after an edit", d.stories(), "1:1,2,3")

	d.change(earlier, furrowv1.EventKind_EVENT_KIND_RETRACTED, func(a *store.Article) { a.Verdict.Relevant = false })
	equal(t, "after a retraction", d.stories(), "1:1,3")
	equal(t, "first report", d.digest(&furrowv1.GetDigestRequest{})[0].GetFirstReport().GetUrl(), first.Page.GetUrl())
	d.change(earlier, furrowv1.EventKind_EVENT_KIND_NEW, func(a *store.Article) { a.Verdict.Relevant = true })
	must(0, d.db.DeleteCrawl(must(d.db.Crawl("first")).ID))
	equal(t, "without the first crawl", d.stories(), "1:2,3")

	must(0, d.db.Update(func(tx *store.Tx) { tx.RemoveOldArticles(d.crawlID, d.now) }))
	d.add(d.report(fire, "d.test", 0))
	equal(t, "after retention", d.stories(), "4:4")
}

func TestAPageThatIsRewrittenLeavesItsStory(t *testing.T) {
	d := newDesk(t).withPast()
	fire, flood := d.Event(), d.Event()
	page := d.add(d.report(fire, "a.test", 0), d.report(fire, "b.test", 0), d.report(fire, "c.test", 0), d.report(flood, "d.test", 0))
	equal(t, "before", d.stories(), "1:1,2,3 4:4")
	d.change(page, furrowv1.EventKind_EVENT_KIND_UPDATED, func(a *store.Article) { a.Page.Headline, a.Page.Text = retell(d.Writer, flood) })
	equal(t, "after", d.stories(), "1:1,4 2:2,3")
}

func TestDigestRanksByOutletsAndCountsCopiesOnce(t *testing.T) {
	d := newDesk(t).withPast()
	single := d.report(d.Event(), "a.test", time.Hour)
	single.Verdict.Relevance, single.Score = 1, []*furrowv1.ScorePart{{Points: 100}}
	d.add(single)
	wire := d.add(d.report(d.Event(), "copier.test", time.Hour))
	duplicate := d.article("wire.test", 3*time.Hour, "From the wire", wire.Page.GetText())
	duplicate.DuplicateOf = wire.ID
	d.add(duplicate, d.article("trimmer.test", 2*time.Hour, "Trimmed", wire.Page.GetText()[:len(wire.Page.GetText())*9/10]))
	fire := d.Event()
	dayOnly, latest, earliest := d.report(fire, "a.test", 12*time.Hour), d.report(fire, "a.test", 0), d.report(fire, "b.test", 4*time.Hour)
	d.add(dayOnly, latest, earliest)
	seeds := map[weburl.URL]store.Labels{must(weburl.Parse("http://b.test/")): {"name": "The Bugle"}}
	must(0, d.db.Update(func(tx *store.Tx) { tx.SetLabels(d.crawlID, seeds, nil) }))
	d.useNewCrawl("second")
	again := *earliest
	again.ID = 0
	d.add(&again)

	var got []string
	stories := d.digest(&furrowv1.GetDigestRequest{})
	for _, s := range stories {
		got = append(got, fmt.Sprintf("%d: %d outlets, %d others, first %s", s.GetRank(), s.GetOutlets(), s.GetOtherSourceCount(), s.GetFirstReport().GetName()))
	}
	equal(t, "digest", strings.Join(got, "\n"),
		"1: 2 outlets, 2 others, first The Bugle\n2: 1 outlets, 0 others, first a.test\n3: 1 outlets, 2 others, first wire.test")
	equal(t, "headline", stories[0].GetHeadline(), latest.Page.GetHeadline())
	equal(t, "the lead of a copied text", stories[2].GetArticle().GetSite(), "wire.test")
	equal(t, "a copy", stories[2].GetOtherSources()[0].GetCopy(), true)

	page := d.digest(&furrowv1.GetDigestRequest{Offset: 1, Limit: 1})
	equal(t, "second page", len(page) == 1 && proto.Equal(page[0], stories[1]), true)
	recent := &furrowv1.ArticleFilter{Since: timestamppb.New(d.now.Add(-90 * time.Minute)), Site: "copier.test"}
	page = d.digest(&furrowv1.GetDigestRequest{Filter: recent, ByPublication: true})
	equal(t, "first report outside the filter", page[0].GetFirstReport().GetSite(), "wire.test")
}

func TestFiltersTakeAStoryOrOnlyFirstReports(t *testing.T) {
	d := newDesk(t).withPast()
	fire := d.Event()
	later := d.report(fire, "b.test", day)
	later.Page.Text += " Arson."
	d.add(d.report(fire, "a.test", 0), later, d.report(d.Event(), "b.test", 0), d.report(fire, "b.test", 0))
	must(story.CatchUp(t.Context(), d.db))
	for want, filter := range map[string]*furrowv1.ArticleFilter{
		"[1 2 4]": {Story: "4"},
		"[1 3]":   {FirstReports: true},
		"[2 3]":   {FirstReports: true, Site: "b.test"},
		"[2]":     {FirstReports: true, Match: "arson"},
		"[]":      {Story: "9"},
	} {
		filter.Crawl = "first"
		var streamed, indexed []string
		for _, entry := range must(d.db.Arrivals(0, filter, 10)).Entries {
			streamed = append(streamed, entry.Article.GetId())
		}
		for _, member := range slices.Backward(must(d.db.Members(filter, store.Span{}, 10))) {
			indexed = append(indexed, strconv.FormatInt(member.ID, 10))
		}
		equal(t, filter.String(), fmt.Sprint(streamed, indexed), want+" "+want)
	}
}

func TestSummariesStandByThemselves(t *testing.T) {
	const lead = "The mill at Orley will close in June, its owner said on Monday."
	const quoted = "We have tried everything that we could think of."
	const text = "Share this\n" + lead + "\nMs Vane said: “It is sad. " + quoted + " Nothing worked.”"
	for summary, want := range map[string]string{
		"Forty jobs will go when the mill at Orley closes.":                    "Forty jobs will go when the mill at Orley closes.",
		"Forty jobs will go when the mill at Orley closes. Its owner said th…": "Forty jobs will go when the mill at Orley closes.",
		"Forty jobs will go when the mill at Orley closes, and […]":            lead,
		"Forty jobs will go when the mill at Orley closes, and...":             lead,
		"“It is a sad day for the town and for us all,” she said.":             lead,
		"Ms Vane said of the closure: “It is sad. We have tried.":              lead,
		quoted: lead,
		"":     lead,
		"奥利的面粉厂将于六月关闭，四十名工人将失去工作。": "奥利的面粉厂将于六月关闭，四十名工人将失去工作。",
	} {
		equal(t, summary, summaryOf(&furrowv1.Article{Summary: summary, Text: text}), want)
	}
}

func TestANewVerdictAloneHasNothingGroupedAgain(t *testing.T) {
	d := newDesk(t)
	article := d.add(d.report(d.Event(), "a.test", 0))
	for want, change := range []func(*store.Article){
		func(a *store.Article) { a.Verdict.Relevance = 0.123 },
		func(a *store.Article) { a.Page.Text += " More follows." },
	} {
		must(story.CatchUp(t.Context(), d.db))
		d.change(article, furrowv1.EventKind_EVENT_KIND_UPDATED, change)
		grouped := 0
		count := func(batch []*store.Ungrouped) ([]store.Link, error) {
			grouped += len(batch)
			return nil, nil
		}
		for must(d.db.GroupNext(must(d.db.Head()), 10, count)) {
		}
		equal(t, "grouped", grouped, want)
	}
}
