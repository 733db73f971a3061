package ingest_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	. "github.com/furrow/furrow/server/internal/page/crawltest"
	"github.com/furrow/furrow/server/internal/page/ingest"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/store"
)

// randomWeb has articles, copies, listings, redirects and dead links on three hosts. No page is far from the seed.
func randomWeb(random *rand.Rand) Web {
	var names []string
	for _, host := range []string{"", "http://www.farm.test", "http://other.test"} {
		for letter := 'a'; letter < 'm'; letter++ {
			names = append(names, fmt.Sprintf("%s/%c", host, letter))
		}
	}
	links := func(count int) (some []string) {
		for range count {
			some = append(some, URL(names[random.IntN(len(names))]).String())
		}
		return some
	}
	web := Web{"/": Listing(links(8)...)}
	for i, name := range names {
		switch kind := random.IntN(10); {
		case kind < 6:
			web[name] = Article(fmt.Sprint("story ", random.IntN(12)), links(random.IntN(5))...)
		case kind == 6:
			web[name] = OffTopic(name, links(2)...)
		case kind == 7:
			web[name] = Listing(links(6)...)
		case kind == 8 && i > 0: // never in a loop
			web[name] = Redirect(URL(names[random.IntN(i)]).String())
		}
	}
	return web
}

// snapshot describes what a crawl has stored, without what depends on which copy of a story came first.
func snapshot(c *Crawl) (rows []string) {
	originals := map[string]int{}
	for _, u := range c.All() {
		fate := u.Reason
		if article := Must(c.Session.ArticleAt(u.ID)); article != nil && article.Verdict.GetRelevant() {
			originals[article.Page.GetHeadline()] += int(store.Amendment{To: article}.Delivered())
			fate = reason.Delivered
		}
		var links []string
		for _, target := range Must(c.Session.URLs(Must(c.Session.Links(u.ID))...)) {
			links = append(links, Short(target.Location))
		}
		slices.Sort(links)
		rows = append(rows, fmt.Sprint(Short(u.Location), " ", fate, " ", u.RedirectsTo, links))
	}
	for headline, count := range originals {
		rows = append(rows, fmt.Sprint(headline, " has originals: ", count))
	}
	site := Must(c.Session.Site("farm.test"))
	rows = append(rows, fmt.Sprint("pages ", site.Pages, ", articles ", site.Articles, ", events ", len(c.Events())))
	slices.Sort(rows)
	return rows
}

// interleave leases, answers and writes in a random order, with any number of each under way.
func interleave(c *Crawl, web Web, random *rand.Rand) {
	var leased []*store.URL
	var unwritten []*ingest.Change
	busy := map[int64]bool{}
	for {
		free := slices.DeleteFunc(c.All(reason.Waiting), func(u *store.URL) bool { return busy[u.ID] })
		switch action := random.IntN(5); {
		case len(free)+len(busy) == 0:
			return
		case action < 2 && len(free) > 0:
			u := free[random.IntN(len(free))]
			busy[u.ID], leased = true, append(leased, u)
		case action < 4 && len(leased) > 0:
			i := random.IntN(len(leased))
			change := Must(c.Page(c.VisitOf(leased[i], web.Page)))
			c.Records.Add(change)
			leased, unwritten = slices.Delete(leased, i, i+1), append(unwritten, change)
		case action == 4 && len(unwritten) > 0:
			c.Write(unwritten[0])
			delete(busy, unwritten[0].Page.ID)
			unwritten = unwritten[1:]
		}
	}
}

func TestAnyInterleavingEndsWithTheSameStore(t *testing.T) {
	db := Open(t)
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 0))
		web := randomWeb(random)
		serial := New(db, nil)
		serial.Run(web)
		want := snapshot(serial)
		mixed := New(db, nil)
		interleave(mixed, web, random)
		wantList(t, fmt.Sprint("seed ", seed), snapshot(mixed), want...)
	}
}
