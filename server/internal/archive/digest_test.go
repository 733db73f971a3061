package archive

import (
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func TestArticleDatedToTheDayIsNewsFromWhenItWasFoundThatDay(t *testing.T) {
	midnight := time.Date(2024, 3, 1, 0, 0, 0, 0, time.UTC)
	for found, want := range map[time.Duration]time.Duration{
		15 * time.Hour: 15 * time.Hour, 9 * day: day - time.Second, -time.Hour: 0,
	} {
		article := &furrowv1.Article{PublishedAt: timestamppb.New(midnight), FirstSeenAt: timestamppb.New(midnight.Add(found))}
		if got := newsTime(article).Sub(midnight); got != want {
			t.Errorf("found after %v: got %v, want %v", found, got, want)
		}
	}
}
