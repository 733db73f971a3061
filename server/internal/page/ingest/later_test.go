package ingest_test

import (
	"testing"
	"time"

	. "github.com/furrow/furrow/server/internal/page/crawltest"
	"github.com/furrow/furrow/server/internal/page/ingest"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/reason"
)

func TestWhatLaterVisitsDoToAnArticle(t *testing.T) {
	extended := Article("a").With(func(r *job.Result) { r.Page.Text += " The buyer has been named." })
	stamped := Article("a").With(func(r *job.Result) { r.Page.Text += "\nUpdated 5 minutes ago" })
	paywalled := Article("a").With(func(r *job.Result) { r.Page.Text, r.Page.Partial = "Subscribe.", true })
	for name, test := range map[string]struct {
		visits []Page
		reason reason.Reason
		events []string
	}{
		"an edit":           {[]Page{extended, extended}, reason.Delivered, []string{"UPDATED /a"}},
		"a new stamp":       {[]Page{stamped}, reason.Delivered, nil},
		"a paywall":         {[]Page{paywalled}, reason.Delivered, nil},
		"an outage":         {[]Page{Status(503), Status(503), Status(503)}, reason.Delivered, nil},
		"gone now and then": {[]Page{Status(404), Article("a"), Status(404)}, reason.Delivered, nil},
		"gone twice":        {[]Page{Status(404), Status(410)}, reason.Retired, []string{"RETRACTED /a"}},
		"taken down by law": {[]Page{Status(451), Status(451)}, reason.Retired, []string{"RETRACTED /a"}},
		"sent home twice":   {[]Page{Redirect("/"), Redirect("/")}, reason.Retired, []string{"RETRACTED /a"}},
	} {
		t.Run(name, func(t *testing.T) {
			c := New(Open(t), nil)
			c.Run(Web{"/": Listing("/a"), "/a": Article("a")})
			events := len(c.Events())
			for _, page := range test.visits {
				c.Now = c.Now.Add(time.Hour)
				c.Visit("/a", page)
			}
			fates{"/a": test.reason}.check(t, c)
			all := c.Events()
			if test.reason == reason.Retired { // a replay leaves out the beginning of what has been retracted
				events = len(all) - 1
			}
			wantList(t, "events", all[events:], test.events...)
		})
	}
}

func TestTheOldestCopyTakesThePlaceOfARetractedArticle(t *testing.T) {
	c := New(Open(t), nil)
	c.Run(Web{"/": Listing("/a", "/b", "/c"), "/a": Article("a"), "/b": Article("a"), "/c": Article("a")})
	c.Visit("/a", Status(404))
	c.Visit("/a", Status(404))
	fates{"/a": reason.Retired, "/b": reason.Delivered, "/c": reason.Duplicate}.check(t, c)
	b, copied := Must(c.Session.ArticleAt(c.Find("/b").ID)), Must(c.Session.ArticleAt(c.Find("/c").ID))
	if copied.DuplicateOf != b.ID || Must(c.Session.Site("farm.test")).Articles != 1 {
		t.Errorf("the last copy is one of %d, want %d", copied.DuplicateOf, b.ID)
	}
}

func TestOnlyTheNewLinksOfAListingAreFresh(t *testing.T) {
	c := New(Open(t), &settings{Watch: new(true)})
	c.Visit("/", Listing("/old"))
	c.Visit("/", Listing("/new", "/old"))
	if c.Find("/old").Fresh || !c.Find("/new").Fresh || c.Find("/old").Candidate.GetInlinks() != 1 {
		t.Errorf("old is %+v, and new is %+v", c.Find("/old"), c.Find("/new"))
	}
}

func TestRejudgingSparesAnArticleThatWasEditedMeanwhile(t *testing.T) {
	c := New(Open(t), nil)
	c.Run(Web{"/": Listing("/a"), "/a": Article("a")})
	read := Must(c.Session.ArticleAt(c.Find("/a").ID))
	c.Visit("/a", Article("b"))
	c.Take(c.Rejudge(read, ingest.Withdrawn(read), c.Now))
	fates{"/a": reason.Delivered}.check(t, c)

	read = Must(c.Session.ArticleAt(c.Find("/a").ID))
	c.Take(c.Rejudge(read, ingest.Withdrawn(read), c.Now))
	fates{"/a": reason.NotArticle}.check(t, c)
}
