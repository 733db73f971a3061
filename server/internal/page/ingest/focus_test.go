package ingest_test

import (
	"fmt"
	"testing"

	. "github.com/furrow/furrow/server/internal/page/crawltest"
	"github.com/furrow/furrow/server/internal/reason"
)

func TestASectionIsFollowedThroughItsPagesThoughNoneNamesTheTopic(t *testing.T) {
	web := Web{"/": Listing("/misc/page/1"), "/misc/page/9": Listing("/last"), "/last": Article("Last")}
	for n := 1; n < 9; n++ {
		story := fmt.Sprint("/story-", n)
		web[fmt.Sprint("/misc/page/", n)] = Listing(story, fmt.Sprint("/misc/page/", n+1))
		web[story] = OffTopic("Story " + story)
	}
	c := New(Open(t), nil)
	c.Run(web)
	fates{"/last": reason.Delivered}.check(t, c)
}

func TestAListingThatLeadsToAHitBringsItsLinksBackIntoFocus(t *testing.T) {
	c := New(Open(t), nil)
	for _, step := range [][2]string{{"/", "/a"}, {"/a", "/b"}, {"/b", "/c"}, {"/c", "/d"}, {"/d", "/e"}} {
		c.Visit(step[0], Listing(step[1]))
	}
	c.Visit("/e", Listing("/hit", "/more"))
	c.Visit("/hit", Article("Hit"))
	c.Visit("/more", Listing("/beyond"))
	fates{"/beyond": reason.Waiting}.check(t, c)
}
