package api

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func TestACutReplyFitsAndNamesExactlyWhatWasCut(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	text := func() string { return strings.Repeat("aé麦", random.IntN(1<<random.IntN(17))) }
	for range 200 {
		whole := &furrowv1.ListSimilarArticlesResponse{}
		for range 1 + random.IntN(10) {
			article := &furrowv1.Article{Id: "1", Text: text(), Markdown: text()}
			whole.Neighbours = append(whole.Neighbours, &furrowv1.SimilarArticle{Article: article})
		}
		size := proto.Size(whole)
		limit := max(130_000, size-random.IntN(1<<random.IntN(21)))
		ctx := metadata.NewIncomingContext(t.Context(), metadata.Pairs(furrowv1.MaxReplyBytesKey, fmt.Sprint(limit)))
		reply := must(fitted(ctx, whole)).(*furrowv1.ListSimilarArticlesResponse)
		got := len(must(proto.Marshal(reply))) // which refuses half a character
		if got > limit || got < min(size, limit)-1000 || proto.Size(whole) != size {
			t.Fatalf("%d bytes became %d for a limit of %d", size, got, limit)
		}
		for i, neighbour := range reply.GetNeighbours() {
			cut, was := neighbour.GetArticle(), whole.GetNeighbours()[i].GetArticle()
			for name, shorter := range map[string]bool{
				"text":     cut.GetText() != was.GetText(),
				"markdown": cut.GetMarkdown() != was.GetMarkdown(),
			} {
				if shorter != slices.Contains(cut.GetTruncatedFields(), name) {
					t.Fatalf("%s is shorter: %v, but truncated_fields has %v", name, shorter, cut.GetTruncatedFields())
				}
			}
		}
	}
}

func TestNoFieldOfAPageCanStopTheStream(t *testing.T) {
	huge := strings.Repeat("x", 5<<20)
	for name, article := range map[string]*furrowv1.Article{
		"headline": {Headline: huge}, "thumbnail": {Thumbnail: huge}, "matched_sentences": {MatchedSentences: []string{huge}},
		"tags": {Tags: make([]string, 3<<20)}, "images": {Images: []*furrowv1.Image{{Url: huge}}},
	} {
		article.Text = "short"
		got := must(fitted(t.Context(), &message{Article: article})).(*message).GetArticle()
		if !slices.Equal(got.GetTruncatedFields(), []string{name}) || got.GetText() != "short" {
			t.Errorf("for %s, %v were cut", name, got.GetTruncatedFields())
		}
	}
}

func TestALongSettingIsLeftOutWhole(t *testing.T) {
	given := &furrowv1.CrawlSettings{Seeds: []string{"a"}, BlockedDomains: slices.Repeat([]string{"ads.test"}, 500_000)}
	reply := must(fitted(t.Context(), &furrowv1.GetCrawlResponse{Crawl: &furrowv1.Crawl{Settings: given}}))
	want := &furrowv1.Crawl{
		Settings: &furrowv1.CrawlSettings{Seeds: []string{"a"}}, TruncatedFields: []string{"settings.blocked_domains"},
	}
	if got := reply.(*furrowv1.GetCrawlResponse).GetCrawl(); !proto.Equal(got, want) {
		t.Errorf("got %.200s", got)
	}
}

func TestATopicFileIsRefusedRatherThanCut(t *testing.T) {
	_, err := fitted(t.Context(), &furrowv1.DraftTopicResponse{TopicFile: strings.Repeat("x", 5<<20)})
	if status.Code(err) != codes.ResourceExhausted || !strings.Contains(err.Error(), furrowv1.MaxReplyBytesKey) {
		t.Errorf("got %v", err)
	}
}

func TestALongListGoesInSeveralMessages(t *testing.T) {
	edges := slices.Repeat([]*furrowv1.Edge{{Target: strings.Repeat("x", 100)}}, 70_000)
	var messages, sent int
	err := inParts(edges, func(part []*furrowv1.Edge) error {
		messages, sent = messages+1, sent+len(part)
		_, err := fitted(t.Context(), &furrowv1.ListLinksResponse{Edges: part})
		return err
	})
	if err != nil || messages != 3 || sent != len(edges) {
		t.Errorf("%d edges in %d messages: %v", sent, messages, err)
	}
}
