package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// stockClient has gRPC's default limits.
func (d *daemon) stockClient() furrowv1.CrawlerServiceClient {
	conn, err := grpc.NewClient(d.address, grpc.WithTransportCredentials(insecure.NewCredentials()))
	check(d.t, err)
	d.t.Cleanup(func() { _ = conn.Close() })
	return furrowv1.NewCrawlerServiceClient(conn)
}

func TestAHugeArticleIsCutForAStockClientAndWholeForOurs(t *testing.T) {
	paragraph := "<p>" + strings.Repeat("The farmers said that the wheat harvest was a good one. ", 20) + "</p>"
	page := "<title>A long harvest</title><article><h1>A long harvest</h1>" + strings.Repeat(paragraph, 4000)
	d := startDaemon(t, serve(t, pages{"/news/long-harvest": page}))
	whole := d.crawl(&settings{Seeds: []string{home + "/news/long-harvest"}})[0]
	equal(t, "the Go client has it whole", len(whole.GetText()) > 4<<20 && whole.GetTruncatedFields() == nil, true)
	streamed := decode[furrowv1.StreamArticlesResponse](t, furrow(t, "stream", "--server", d.address).stdout)
	equal(t, "the CLI has it whole", streamed[0].GetArticle().GetText() == whole.GetText(), true)

	stream, err := d.stockClient().StreamArticles(limited(t), &furrowv1.StreamArticlesRequest{})
	check(t, err)
	message, err := stream.Recv()
	check(t, err)
	equal(t, "what was cut", fmt.Sprint(message.GetArticle().GetTruncatedFields()), "[text]")
	equal(t, "its beginning is there", strings.HasPrefix(whole.GetText(), message.GetArticle().GetText()), true)

	request := &furrowv1.GetArticleRequest{Id: whole.GetId()}
	raised := metadata.AppendToOutgoingContext(limited(t), "furrow-max-reply-bytes", "100000000")
	reply, err := d.stockClient().GetArticle(raised, request, grpc.MaxCallRecvMsgSize(100000000))
	check(t, err)
	equal(t, "a raised limit gets it whole", reply.GetArticle().GetText() == whole.GetText(), true)

	reply, err = d.GetArticle(limited(t), request, grpc.MaxCallRecvMsgSize(1<<20))
	check(t, err)
	equal(t, "the Go client's own limit", fmt.Sprint(reply.GetArticle().GetTruncatedFields()), "[text]")
	mistaken := metadata.AppendToOutgoingContext(limited(t), "furrow-max-reply-bytes", "lots")
	hasCode(t, errOf(d.stockClient().GetArticle(mistaken, request)), codes.InvalidArgument, "not a number of bytes")
}

func TestALongBlocklistLeavesACrawlManageableByAStockClient(t *testing.T) {
	d := startDaemon(t, serve(t, newsSite(1)))
	blocked := make([]string, 60_000)
	for i := range blocked {
		blocked[i] = fmt.Sprintf("%060d.tracker.test", i)
	}
	name := d.begin(&settings{BlockedDomains: blocked})
	reply, err := d.stockClient().CancelCrawl(limited(t), &furrowv1.CancelCrawlRequest{Name: name})
	check(t, err)
	equal(t, "what was cut", fmt.Sprint(reply.GetCrawl().GetTruncatedFields()), "[settings.blocked_domains]")
	equal(t, "seeds", len(reply.GetCrawl().GetSettings().GetSeeds()), 1)
	equal(t, "the Go client has all", slices.Equal(d.get(name).GetSettings().GetBlockedDomains(), blocked), true)
}
