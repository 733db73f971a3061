package topiccmd

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"google.golang.org/grpc"

	"github.com/furrow/furrow/client/internal/cli/console"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// nineArticles offers those that have no mark yet.
type nineArticles struct {
	furrowv1.CrawlerServiceClient
	marked, rounds []string
}

func (n *nineArticles) ReviewArticles(
	_ context.Context, req *furrowv1.ReviewArticlesRequest, _ ...grpc.CallOption,
) (*furrowv1.ReviewArticlesResponse, error) {
	reply := &furrowv1.ReviewArticlesResponse{}
	for _, id := range strings.Split("123456789", "") {
		if !slices.Contains(n.marked, id) && len(reply.GetItems()) < int(req.GetLimit()) {
			reply.Items = append(reply.Items, &furrowv1.ReviewItem{Id: id, Headline: "Story\x1b[2J " + id})
		}
	}
	return reply, nil
}

func (n *nineArticles) MarkArticles(
	_ context.Context, req *furrowv1.MarkArticlesRequest, _ ...grpc.CallOption,
) (*furrowv1.MarkArticlesResponse, error) {
	n.marked = slices.Concat(n.marked, req.GetRelevant(), req.GetIrrelevant())
	n.rounds = append(n.rounds, fmt.Sprint(req.GetRelevant(), req.GetIrrelevant()))
	return &furrowv1.MarkArticlesResponse{}, nil
}

func TestReviewTakesAKeyForEachArticleAndKeepsWhatWasAnswered(t *testing.T) {
	for keys, want := range map[string]string{
		"yN?syyn\x03": "[1 4 5] [2]|[] [6]",
		"y":           "[1] []",
		"q":           "",
		"sssssyyyy":   "[6 7 8 9] []",
	} {
		var screen strings.Builder
		service := &nineArticles{}
		session := &reviewSession{
			Console: &console.Console{Stdout: &screen, Stderr: &screen}, service: service, readKey: strings.NewReader(keys).ReadByte,
		}
		err := session.run(t.Context(), 20)
		if got := strings.Join(service.rounds, "|"); err != nil || got != want || strings.Contains(screen.String(), "\x1b") {
			t.Errorf("%q: got %s and %v, want %s", keys, got, err, want)
		}
	}
}

func TestReviewWithALimitOfZeroTakesTheDefault(t *testing.T) {
	service := &nineArticles{}
	session := &reviewSession{
		Console: &console.Console{Stdout: io.Discard, Stderr: io.Discard}, service: service, readKey: strings.NewReader("y").ReadByte,
	}
	err := session.run(t.Context(), 0)
	if err != nil || len(service.marked) != 1 {
		t.Errorf("marked %v, %v", service.marked, err)
	}
}
