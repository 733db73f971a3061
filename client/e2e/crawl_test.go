package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"syscall"
	"testing"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/fieldmaskpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

type settings = furrowv1.CrawlSettings

func ms(n time.Duration) *durationpb.Duration { return durationpb.New(n * time.Millisecond) }

const cattle = "<p>Cattle prices rose at the auction mart, and livestock farming is paying again after two poor years for the herd.</p>"

func TestAgrarianArticleHasEveryField(t *testing.T) {
	now := time.Now().UTC().Truncate(time.Second)
	d := startDaemon(t, serve(t, pages{
		"/": links("/cattle?utm_source=x", "/council"),
		"/cattle": retold("Cattle prices rise", `<p class="byline">By Markets Desk</p>`+cattle+prose("a", 1),
			published(now.Format(time.RFC3339)), `<meta property="og:image" content="/herd.jpg">`, `<meta name=description content="Cattle prices rose at the auction mart.">`),
		"/council": story("Council meets"),
	}))
	articles := d.crawl(&settings{Topic: "agrarian", ProcessedText: new(true), Markdown: new(true)})
	if paths(articles) != "/cattle" {
		t.Fatalf("delivered %s", paths(articles))
	}
	a := articles[0]
	equal(t, "fields", fmt.Sprint(a.Crawl, "|", a.Site, "|", a.Headline, "|", a.Authors, "|", a.Language, "|", a.Category, "|", a.Thumbnail),
		"agrarian|farm.test|Cattle prices rise|[Markets Desk]|en|Livestock|http://farm.test/herd.jpg")
	equal(t, "published", a.PublishedAt.AsTime(), now)
	equal(t, "score: farming, livestock, cattle and recent", a.Score, 18)
	equal(t, "plugins", len(a.Plugins), 3)
	equal(t, "relevance is high", a.Relevance > 0.9 && a.Relevance <= 1, true)
	equal(t, "times are set", a.FirstSeenAt != nil && a.ScoredAt != nil && a.PublishedTimeKnown, true)
	contains(t, a.ProcessedText, "cattle prices rose auction mart livestock")
	for _, text := range []string{a.Text, a.Markdown, a.Summary, a.MatchedSentences[0]} {
		contains(t, text, "Cattle prices rose at the auction mart")
	}
	d.explains("/council", "OFF_TOPIC", "relevance 0.00")
}

func TestPageBudgetIsExactOverManyHostsAndCanBeRaised(t *testing.T) {
	w := serve(t, endless())
	d := startDaemon(t, w)
	s := &settings{MaxPages: new(int64(25))}
	for i := range 10 {
		s.Seeds = append(s.Seeds, fmt.Sprintf("http://site%d.test/", i))
	}
	d.crawl(s)
	equal(t, "requests", w.fetches(), 25)
	s.MaxPages = new(int64(40))
	equal(t, "articles", len(d.crawl(s)), 40)
	equal(t, "requests", w.fetches(), 40)
}

func TestArticleBudgets(t *testing.T) {
	d := startDaemon(t, serve(t, endless()))
	seeds := []string{"http://a.test/", "http://www.a.test/", "http://b.test/", "http://c.test/"}
	equal(t, "articles", len(d.crawl(&settings{Name: "all", Seeds: seeds, MaxArticles: new(int64(7))})), 7)
	equal(t, "articles of three sites", len(d.crawl(&settings{Name: "each", Seeds: seeds, MaxArticlesPerSite: new(int64(3))})), 9)
	equal(t, "articles of a.test", len(d.articles(&furrowv1.ArticleFilter{Crawl: "each", Site: "www.a.test"})), 3)
}

func TestTimeBudgetEndsACrawlThatIsWaiting(t *testing.T) {
	d := startDaemon(t, serve(t, endless()))
	crawl := d.wait(d.begin(&settings{MaxTime: ms(300), Delay: durationpb.New(time.Hour)}))
	contains(t, crawl.GetStateDetail(), "300ms is spent")
}

func TestDepthBudget(t *testing.T) {
	d := startDaemon(t, serve(t, endless()))
	equal(t, "depth 0", paths(d.crawl(&settings{MaxDepth: new(int32(0))})), "/")
	d.explains("/1", "TOO_DEEP")
	equal(t, "depth 1", paths(d.crawl(&settings{MaxDepth: new(int32(1))})), "/ /1 /2 /3")
}

func TestDepthIsThatOfTheShortestWayEvenIfFoundLate(t *testing.T) {
	proceed := make(chan struct{})
	d := startDaemon(t, serve(t, pages{
		"/": links("/long"), "/long": links("/hub"), "/hub": links("/end"), "/end": story("End"),
		"http://late.test/": byRequest(func(r *http.Request) any {
			select {
			case <-proceed:
			case <-r.Context().Done():
			}
			return links(home + "/hub")
		}),
	}))
	name := d.begin(&settings{Seeds: []string{home, "http://late.test/"}, MaxDepth: new(int32(2))})
	eventually(t, "the long way has proved too deep", func() bool {
		reply, _ := d.ExplainUrl(t.Context(), &furrowv1.ExplainUrlRequest{Url: home + "/end"})
		found := reply.GetExplanations()
		return len(found) > 0 && found[0].GetReason() == furrowv1.Reason_REASON_TOO_DEEP
	})
	close(proceed)
	d.wait(name)
	equal(t, "delivered", paths(d.articles(nil)), "/end")
}

func TestScope(t *testing.T) {
	d := startDaemon(t, serve(t, pages{
		"/": links("http://news.farm.test/a", "http://notfarm.test/b"), "http://news.farm.test/a": story("A"), "http://notfarm.test/b": story("B"),
	}))
	equal(t, "the seeds' sites", paths(d.crawl(&settings{})), "http://news.farm.test/a")
	d.explains("http://notfarm.test/b", "OUT_OF_SCOPE")
	equal(t, "the web", paths(d.crawl(&settings{Scope: furrowv1.Scope_SCOPE_WEB})), "http://news.farm.test/a http://notfarm.test/b")
}

func TestSinceLeavesOutOldArticlesAndKeepsUndatedOnes(t *testing.T) {
	d := startDaemon(t, serve(t, pages{
		"/": links("/old", "/new", "/undated"), "/old": story("Old", published("2020-01-01")), "/new": story("New", published("2026-01-02")), "/undated": story("Undated"),
	}))
	equal(t, "delivered", paths(d.crawl(&settings{Since: timestamppb.New(time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC))})), "/new /undated")
	d.explains("/old", "TOO_OLD", "2020-01-01")
}

func TestBestLinkIsFetchedFirst(t *testing.T) {
	w := serve(t, pages{"/": `<ul><li><a href="/n/a">Museum opens on Monday</a><li><a href="/n/b">Bridge closed to traffic</a>
		<li><a href="/n/c">Wheat harvest begins early</a><li><a href="/n/d">Theatre names new director</a></ul>`})
	startDaemon(t, w).crawl(&settings{Topic: "agrarian", MaxPages: new(int64(2))})
	equal(t, "requests for the best link", len(w.requests("/n/c")), 1)
}

func TestWaitingHostStallsNoOther(t *testing.T) {
	site := newsSite(20)
	site["http://slow.test/robots.txt"] = "User-agent: *\nCrawl-delay: 1000"
	d := startDaemon(t, serve(t, site))
	name := d.begin(&settings{Seeds: []string{"http://slow.test/", home}, Concurrency: new(int32(1))})
	d.waitForArticles(name, 20)
	equal(t, "state", d.get(name).GetState(), furrowv1.CrawlState_CRAWL_STATE_RUNNING)
}

func TestDelayAndRobotsHoldAcrossCrawls(t *testing.T) {
	w := serve(t, endless())
	d := startDaemon(t, w)
	d.waitForArticles(d.begin(&settings{Name: "patient", Delay: ms(100)}), 1)
	equal(t, "articles of the hasty crawl", len(d.crawl(&settings{Name: "hasty", MaxPages: new(int64(5))})), 5)
	if gap := shortestGap(w.requests("")); gap < 100*time.Millisecond {
		t.Errorf("two requests came %v apart", gap)
	}
	equal(t, "requests for robots.txt", len(w.requests("/robots.txt")), 1)
	equal(t, "the patient crawl got its turns", d.get("patient").GetProgress().GetArticles() >= 4, true)
}

func TestDefaultsAreAPoliteDelayAndAnHonestName(t *testing.T) {
	w := serve(t, pages{"/": story("A")})
	d := startDaemon(t, w)
	_, err := d.StartCrawl(limited(t), &settings{Seeds: []string{home}})
	check(t, err)
	d.wait("agrarian")
	equal(t, "a second between requests", len(w.requests("")) == 2 && shortestGap(w.requests("")) >= time.Second, true)
	equal(t, "user agent", strings.HasPrefix(w.requests("")[0].header.Get("User-Agent"), "Furrow/"), true)
}

func TestTopicGivesNameAndSeeds(t *testing.T) {
	d := startDaemon(t, serve(t, pages{"/a": retold("Herd news", cattle+prose("a", 1))}))
	_, err := d.StartCrawl(limited(t), &settings{TopicFile: "name: herds\nseeds: [http://farm.test/a]\nterms: [cattle, herd]", Delay: ms(0)})
	check(t, err)
	equal(t, "articles", d.wait("herds").GetProgress().GetArticles(), 1)
}

func TestUpdateWhileRunning(t *testing.T) {
	site := newsSite(3)
	site["http://herd.test/"], site["http://herd.test/2"] = retold("Herd news", cattle+prose("h", 1))+links("/2"), story("Two")
	d := startDaemon(t, serve(t, site))
	name := d.begin(&settings{Delay: durationpb.New(time.Hour), MaxDepth: new(int32(0))})
	_, err := d.UpdateCrawl(limited(t), &furrowv1.UpdateCrawlRequest{
		Name: name, Settings: &settings{Seeds: []string{"http://herd.test"}, Keywords: []string{"cattle"}, Delay: ms(0)}, ResetMask: &fieldmaskpb.FieldMask{Paths: []string{"max_depth"}},
	})
	check(t, err)
	equal(t, "pages", d.wait(name).GetProgress().GetPages(), 6)
	equal(t, "delivered under the new topic", paths(d.articles(nil)), "http://herd.test/")
}

func TestPauseResumeCancelDelete(t *testing.T) {
	w := serve(t, endless())
	d, ctx := startDaemon(t, w), limited(t)
	name := d.begin(&settings{Delay: ms(10)})
	d.waitForArticles(name, 3)
	paused, err := d.PauseCrawl(ctx, &furrowv1.PauseCrawlRequest{Name: name})
	check(t, err)
	equal(t, "state", paused.GetCrawl().GetState(), furrowv1.CrawlState_CRAWL_STATE_PAUSED)
	d.stop(syscall.SIGTERM)
	d.start()
	equal(t, "state after a restart", d.get(name).GetState(), furrowv1.CrawlState_CRAWL_STATE_PAUSED)
	equal(t, "requests while paused", int64(w.fetches()), paused.GetCrawl().GetProgress().GetPages())

	_, err = d.ResumeCrawl(ctx, &furrowv1.ResumeCrawlRequest{Name: name})
	check(t, err)
	d.waitForArticles(name, paused.GetCrawl().GetProgress().GetArticles()+2)
	cancelled, err := d.CancelCrawl(ctx, &furrowv1.CancelCrawlRequest{Name: name})
	check(t, err)
	equal(t, "articles kept", int64(len(d.articles(nil))), cancelled.GetCrawl().GetProgress().GetArticles())
	_, err = d.ResumeCrawl(ctx, &furrowv1.ResumeCrawlRequest{Name: name})
	hasCode(t, err, codes.FailedPrecondition, "cancelled")

	d.crawl(&settings{Name: "other", MaxPages: new(int64(2))})
	_, err = d.DeleteCrawl(ctx, &furrowv1.DeleteCrawlRequest{Name: name})
	check(t, err)
	_, err = d.GetCrawl(ctx, &furrowv1.GetCrawlRequest{Name: name})
	hasCode(t, err, codes.NotFound)
	equal(t, "the other crawl's articles, whose pages were shared", len(d.articles(nil)), 2)
}

func TestSameNameWithAnotherTopicIsRefused(t *testing.T) {
	d := startDaemon(t, serve(t, newsSite(1)))
	_, err := d.StartCrawl(limited(t), &settings{Name: d.begin(&settings{}), Topic: "agrarian"})
	hasCode(t, err, codes.AlreadyExists, "another topic")
	equal(t, "cause", furrowv1.ProblemOf(err).GetCause(), furrowv1.Cause_CAUSE_OTHER_TOPIC)
}

func TestSigtermExitsCleanlyAndTheNextCoordinatorGoesOn(t *testing.T) {
	w := serve(t, endless())
	d := startDaemon(t, w)
	name := d.begin(&settings{Delay: ms(20)})
	d.waitForArticles(name, 3)
	equal(t, "exit status", d.stop(syscall.SIGTERM).code, 0)
	d.start()
	d.pauseAfter(name, 3)
	equal(t, "requests, one for each article", w.fetches(), len(d.articles(nil)))
}
