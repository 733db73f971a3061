package ingest_test

import (
	"fmt"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	. "github.com/furrow/furrow/server/internal/page/crawltest"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/reason"
)

var longAgo = time.Date(2019, 5, 1, 0, 0, 0, 0, time.UTC)

func TestOldSitemapEntriesGoLastUnlessTheUserOrAWatchRulesThemOut(t *testing.T) {
	for name, test := range map[string]struct {
		given *settings
		want  []string
	}{
		"by default":            {&settings{}, []string{"/", "/map", "/more", "/new", "/old"}},
		"under an early since":  {&settings{Since: since("2015-01-01")}, []string{"/", "/map", "/more", "/new", "/old"}},
		"under a later since":   {&settings{Since: since("2020-01-01")}, []string{"/", "/map", "/more", "/new"}},
		"under a limit":         {&settings{MaxSitemapAge: durationpb.New(time.Hour)}, []string{"/", "/map", "/more", "/new"}},
		"in a watch":            {&settings{Watch: new(true)}, []string{"/", "/map", "/more", "/new"}},
		"in a watch with since": {&settings{Watch: new(true), Since: since("2015-01-01")}, []string{"/", "/map", "/more", "/new", "/old"}},
	} {
		t.Run(name, func(t *testing.T) {
			c := New(Open(t), test.given)
			web := Web{"/": Listing("/map", "/more"), "/map": Sitemap(longAgo, "/old"), "/more": Listing("/new"), "*": anyArticle}
			wantList(t, "requests", c.Run(web), test.want...)
		})
	}
}

func TestALinkOrARedirectOutweighsASitemapsOldDate(t *testing.T) {
	inMenu := Listing("/bare").With(func(r *job.Result) {
		r.Links = append(r.Links, Links(URL("/"), furrowv1.LinkPlace_LINK_PLACE_NAVIGATION, "/linked/")...)
	})
	for _, watch := range []bool{false, true} {
		c := New(Open(t), &settings{Watch: &watch})
		c.Visit("/", Listing("/map", "/more"))
		sitemap := Sitemap(longAgo, "/old", "/linked/", "/bare/")
		requested := c.Run(Web{"/map": sitemap, "/more": inMenu, "/bare": movedTo("/bare/"), "*": Listing()})
		if !watch {
			wantList(t, "last", requested[len(requested)-1:], "/old")
		}
		fates{"/linked/": reason.NotArticle, "/bare/": reason.NotArticle}.check(t, c)
	}
}

func TestAFeedsEntryIsFetchedHoweverItsURLLooks(t *testing.T) {
	odd := []string{"/guides/login", "/the-end-of-setup.exe", "/a/oats/oats/oats"}
	c := New(Open(t), nil)
	c.Visit("/", Listing(append(odd, "/rss")...))
	fates{odd[0]: reason.Unpromising, odd[1]: reason.Unpromising, odd[2]: reason.Trap}.check(t, c)
	c.Run(Web{"/rss": Feed(odd...), "*": anyArticle})
	fates{odd[0]: reason.Delivered, odd[1]: reason.Delivered, odd[2]: reason.Delivered}.check(t, c)
}

func TestWastedTagPagesCloseNeitherThePagerNorThePostsBesideThem(t *testing.T) {
	var tags []string
	for n := range 60 {
		tags = append(tags, fmt.Sprintf("/blog/tags/%c%c", 'a'+n/26, 'a'+n%26))
	}
	c := New(Open(t), nil)
	c.Visit("/", Listing(append(tags, "/blog/posts/first", "/more")...))
	c.Visit("/blog/posts/first", Article("first"))
	c.Run(Web{"/more": Listing("/blog/page/2", "/blog/posts/second"), "/blog/posts/second": Article("second"), "*": Listing()})
	fates{"/blog/page/2": reason.NotArticle, "/blog/posts/second": reason.Delivered}.check(t, c)
	if len(c.All(reason.Trap)) < 20 {
		t.Errorf("only %d of the tag pages were spared", len(c.All(reason.Trap)))
	}
}
