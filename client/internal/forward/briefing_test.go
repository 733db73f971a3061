package forward

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"
	_ "time/tzdata"

	"pgregory.net/rapid"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// digestOf has its stories in two categories by turns.
func digestOf(stories int) *furrowv1.Digest {
	digest := &furrowv1.Digest{
		StoryCount: int32(stories), Sections: []*furrowv1.DigestSection{{Category: "even"}, {Category: "odd"}},
	}
	for rank := 1; rank <= stories; rank++ {
		section := digest.GetSections()[rank%2]
		section.Stories = append(section.Stories, &furrowv1.DigestStory{
			Rank: int32(rank), Summary: strings.Repeat("Rye & oats. ", 20),
			Article: &furrowv1.Article{Url: fmt.Sprint("https://farm.test/", rank), Headline: fmt.Sprint("Story ", rank)},
		})
	}
	return digest
}

func TestLongBriefingReachesSlackWholeByRankAndAtItsPace(t *testing.T) {
	if testing.Short() {
		t.Skip("it waits between messages")
	}
	var texts []string
	var last time.Time
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		var message struct{ Text string }
		must(0, json.NewDecoder(r.Body).Decode(&message))
		if gap := time.Since(last); gap < time.Second || len(message.Text) > 40_000 {
			t.Errorf("%d bytes came after %v", len(message.Text), gap)
		}
		texts, last = append(texts, message.Text), time.Now()
	}))
	to := must(New(Output{To: server.URL, Slack: true, Digest: "07:00"}, t.Logf)).to.(briefer)
	for _, part := range to.split(digestOf(250)) {
		must(0, to.sendBriefing(t.Context(), briefing{Digest: part}))
	}
	server.Close()
	entries := strings.Split(strings.Join(texts, ""), "|Story ")[1:]
	if len(entries) != 250 || len(texts) != 3 {
		t.Fatalf("got %d stories in %d messages", len(entries), len(texts))
	}
	for i, entry := range entries {
		if !strings.HasPrefix(entry, fmt.Sprint(i+1, ">")) {
			t.Fatalf("in place %d is story %.5s", i+1, entry)
		}
	}
}

func TestEveryDayHasOneBriefingWhateverItsClocksDo(t *testing.T) {
	zones := []string{"Europe/Dublin", "America/New_York", "America/Santiago", "Australia/Lord_Howe", "Asia/Kathmandu"}
	rapid.Check(t, func(t *rapid.T) {
		s := schedule{
			hour:   rapid.SampledFrom([]int{0, 1, 2, 3, 7, 23}).Draw(t, "hour"),
			minute: rapid.SampledFrom([]int{0, 15, 30}).Draw(t, "minute"),
			zone:   must(time.LoadLocation(rapid.SampledFrom(zones).Draw(t, "zone"))),
		}
		at, moved := time.Date(2026, 1, 1, 0, 0, 0, 0, s.zone).Add(-time.Second), 0
		for day := 1; day <= 365; day++ {
			at = s.next(at)
			late := at.Hour()*60 + at.Minute() - s.hour*60 - s.minute
			if late != 0 {
				moved++
			}
			if at.YearDay() != day || late < 0 || late > 60 || moved > 1 {
				t.Fatalf("the briefing of day %d is at %v", day, at)
			}
		}
	})
}

func TestMissedBriefingIsDueAtOnceAndASentOneIsNotRepeated(t *testing.T) {
	const day = 24 * time.Hour
	for ago, want := range map[time.Duration]time.Duration{
		time.Hour: 23 * time.Hour, 61 * time.Minute: 0, 3 * day: 0,
		-23 * time.Hour: 47 * time.Hour, -400 * day: 23 * time.Hour, // the clock has been set back
	} {
		synctest.Test(t, func(t *testing.T) {
			time.Sleep(8 * time.Hour) // from midnight
			start := time.Now()
			must(0, must(parseSchedule("7:00", time.UTC)).wait(t.Context(), start.Add(-ago)))
			if got := time.Since(start); got != want {
				t.Errorf("%v after the last one: waited %v, want %v", ago, got, want)
			}
		})
	}
}
