package e2e

import (
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/types/known/timestamppb"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func errOf[T any](_ T, err error) error { return err }

func TestBadRequestsNameTheirField(t *testing.T) {
	d, ctx := startDaemon(t, serve(t, pages{})), limited(t)
	start := func(s *settings) error {
		if s.Seeds == nil {
			s.Seeds = []string{home}
		}
		return errOf(d.StartCrawl(ctx, s))
	}
	for prefix, err := range map[string]error{
		"seeds: \"ftp":                       start(&settings{Seeds: []string{"ftp://farm.test"}}),
		"seeds: the topic has none":          start(&settings{Seeds: []string{}, Topic: "any"}),
		"name:":                              start(&settings{Name: "a\x1b[2J"}),
		"topic: must name a built-in":        start(&settings{Topic: "/etc/passwd"}),
		"topic: unusable topic":              start(&settings{Topic: "astrology"}),
		"topic: give only one":               start(&settings{Topic: "any", Keywords: []string{"x"}}),
		"topic_file: unusable topic: line 2": start(&settings{TopicFile: "name: x\nturms: [a]"}),
		"keywords:":                          start(&settings{Keywords: []string{"the"}}),
		"max_pages:":                         start(&settings{MaxPages: new(int64(-1))}),
		"concurrency:":                       start(&settings{Concurrency: new(int32(-1))}),
		"delay:":                             start(&settings{Delay: ms(-5)}),
		"scope:":                             start(&settings{Scope: 7}),
		"user_agent:":                        start(&settings{UserAgent: new("a\r\nCookie: b")}),
		"exclude:":                           start(&settings{Exclude: []string{"("}}),
		"sites.domain:":                      start(&settings{Sites: []*furrowv1.SiteRule{{}}}),
		"classifier:":                        start(&settings{Classifier: new("/bin/sh")}),
		"name: is required":                  errOf(d.GetCrawl(ctx, &furrowv1.GetCrawlRequest{})),
		"id:":                                errOf(d.GetArticle(ctx, &furrowv1.GetArticleRequest{Id: "x"})),
		"page_token:":                        errOf(d.ListArticles(ctx, &furrowv1.ListArticlesRequest{PageToken: "x"})),
		"page_size:":                         errOf(d.ListCrawls(ctx, &furrowv1.ListCrawlsRequest{PageSize: -1})),
		"filter.min_relevance:":              errOf(d.ListArticles(ctx, &furrowv1.ListArticlesRequest{Filter: &furrowv1.ArticleFilter{MinRelevance: math.NaN()}})),
		"cursor:":                            errOf(d.Acknowledge(ctx, &furrowv1.AcknowledgeRequest{Consumer: "c", Cursor: "x"})),
		"html:":                              errOf(d.Extract(ctx, &furrowv1.ExtractRequest{})),
		"kind:":                              errOf(d.SwapPlugin(ctx, &furrowv1.SwapPluginRequest{Crawl: "x"})),
		"url:":                               errOf(d.ExplainUrl(ctx, &furrowv1.ExplainUrlRequest{})),
	} {
		hasCode(t, err, codes.InvalidArgument, prefix)
	}
	list, err := d.ListCrawls(ctx, &furrowv1.ListCrawlsRequest{})
	check(t, err)
	equal(t, "crawls left by bad requests", len(list.GetCrawls()), 0)
}

func TestRequestOverTheSizeLimitIsRefused(t *testing.T) {
	d := startDaemon(t, serve(t, pages{}), "--max-request-mib", "1")
	hasCode(t, errOf(d.Classify(limited(t), &furrowv1.ClassifyRequest{Text: strings.Repeat("a", 2<<20)})), codes.ResourceExhausted)
}

func TestArticlesArePagedAndFiltered(t *testing.T) {
	d := startDaemon(t, serve(t, pages{
		"/":                      links("/cattle", "/wheat", "http://other.test/oats"),
		"/cattle":                retold("Cattle prices", cattle+prose("a", 1), published("2026-03-01")),
		"/wheat":                 retold("Wheat harvest", "<p>The wheat and barley harvest is early.</p>"+prose("b", 1), published("2026-04-01")),
		"http://other.test/oats": retold("A good year", "<p>It was good for oats and for barley.</p>"+prose("c", 2), published("2026-05-01")),
	}))
	d.crawl(&settings{Topic: "agrarian", Scope: furrowv1.Scope_SCOPE_WEB})
	april := timestamppb.New(time.Date(2026, 4, 1, 0, 0, 0, 0, time.UTC))
	for want, filter := range map[string]*furrowv1.ArticleFilter{
		"/cattle":                       {Category: "livestock"},
		"http://other.test/oats":        {Site: "other.test"},
		"/wheat http://other.test/oats": {Since: april},
		"":                              {Until: april, Category: "Agriculture"},
		"/cattle /wheat":                {MinRelevance: 0.95},
	} {
		equal(t, filter.String(), paths(d.articles(filter)), want)
	}
	first, err := d.ListArticles(limited(t), &furrowv1.ListArticlesRequest{PageSize: 2})
	check(t, err)
	second, err := d.ListArticles(limited(t), &furrowv1.ListArticlesRequest{PageSize: 2, PageToken: first.GetNextPageToken()})
	check(t, err)
	equal(t, "both pages", paths(append(first.GetArticles(), second.GetArticles()...)), "/cattle /wheat http://other.test/oats")
	equal(t, "token after the last page", second.GetNextPageToken(), "")
	one, err := d.GetArticle(limited(t), &furrowv1.GetArticleRequest{Id: second.GetArticles()[0].GetId()})
	check(t, err)
	equal(t, "article by id", one.GetArticle().GetUrl(), second.GetArticles()[0].GetUrl())
}

// needs finds a program that a user may not have, and that CI must.
func TestGrpcurlExamplesInTheDocs(t *testing.T) {
	needsProgram(t, "grpcurl")
	d := startDaemon(t, serve(t, pages{"http://example.com/": retold("Cattle prices rise", cattle+prose("a", 1))}))
	doc, err := os.ReadFile(filepath.Join("..", "..", "docs", "api.md"))
	check(t, err)
	var all strings.Builder
	for _, example := range regexp.MustCompile(`(?m)^grpcurl (?:.*\\\n)*.*`).FindAllString(string(doc), -1) {
		example = strings.NewReplacer("localhost:7433", strings.Replace(d.address, "unix:", "unix://", 1), "https://", "http://").Replace(example)
		out, err := exec.CommandContext(limited(t), "sh", "-c", example).CombinedOutput()
		if all.Write(out); err != nil {
			t.Errorf("%s: %v: %s", example, err, out)
		}
	}
	contains(t, all.String(), "furrow.v1.CrawlerService.StreamArticles", `"SERVING"`, "CRAWL_STATE_FINISHED", `"cursor"`, "Cattle prices rise", "REASON_DELIVERED", `"Agriculture"`)
}
