package engine

import (
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func TestRequestsUnderWayCountAgainstTheBudget(t *testing.T) {
	start := time.Unix(0, 0)
	limits := &furrowv1.CrawlSettings{MaxPages: new(int64(10)), MaxArticles: new(int64(3)), MaxTime: durationpb.New(time.Hour)}
	b := budget{limits: limits, requests: 8, reserved: 1, start: start}
	if b.exhausted(2) != "" || b.outOfTime(start.Add(time.Hour-1)) != "" {
		t.Error("it is spent too soon")
	}
	if !strings.Contains(b.exhausted(3), "3 articles") || b.outOfTime(start.Add(time.Hour)) == "" {
		t.Error("the articles or the time are not spent")
	}
	b.reserved++
	if !strings.Contains(b.exhausted(0), "10 pages") {
		t.Error("the pages are not spent")
	}
}

func TestABudgetOfOneIsInTheSingular(t *testing.T) {
	for want, limits := range map[string]*furrowv1.CrawlSettings{
		"the budget of 1 page is spent":    {MaxPages: new(int64(1))},
		"the budget of 1 article is spent": {MaxArticles: new(int64(1))},
	} {
		b := budget{limits: limits, requests: 1}
		if got := b.exhausted(1); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
