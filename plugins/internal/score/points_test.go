package score

import (
	"fmt"
	"testing"
	"time"

	"github.com/furrow/furrow/plugins/internal/topic"
	"github.com/furrow/furrow/plugins/sdk"
)

func TestAgrarianPoints(t *testing.T) {
	agrarian, err := topic.Load(sdk.Topic{Builtin: "agrarian"})
	if err != nil {
		t.Fatal(err)
	}
	scorer, err := New(agrarian, "")
	if err != nil {
		t.Fatal(err)
	}
	now := time.Date(2026, 3, 10, 12, 0, 0, 0, time.UTC)
	for _, c := range []struct {
		url, text string
		daysOld   int
		want      string
	}{
		{"", "Cattle, cattle and pest control", 8, "[{term: cattle 5} {term: pest control 2}]"},
		{"", "Precision farming", 7, "[{term: farming 5} {term: precision farming 3} {published in the last 7 days 3}]"},
		{"https://markets.fwi.co.uk/a", "A wind farm", -30, "[{credible source 5}]"},
		{"https://notagweb.com/?from=agweb.com", "", 400, "[]"},
	} {
		article := sdk.Article{Document: sdk.Document{URL: c.url, Text: c.text}, Published: now.AddDate(0, 0, -c.daysOld), Now: now}
		if parts, _ := scorer.ScoreArticle(t.Context(), article); fmt.Sprint(parts) != c.want {
			t.Errorf("%+v: got %v", c, parts)
		}
	}
}
