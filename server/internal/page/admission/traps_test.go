package admission

import (
	"fmt"
	"testing"

	"github.com/furrow/furrow/server/internal/web/weburl"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func at(ref string) weburl.URL {
	return must(must(weburl.Parse("http://a.test")).Resolve(ref))
}

// word gives each number a name without digits.
func word(n int) string {
	return string([]byte{'a' + byte(n%26), 'a' + byte(n/26%26), 'a' + byte(n/676)})
}

func TestTagPagesStayOpenWhileAFewOfThemLeadToPosts(t *testing.T) {
	var traps Traps
	traps.Record(Yield{URL: at("/post/first"), Gain: NewArticle})
	for n := range 500 {
		y := Yield{URL: at("/tag/" + word(n)), Gain: NoStory}
		if n%25 == 24 && n < 200 {
			y.Leads = []weburl.URL{at("/post/" + word(n))}
		}
		traps.Record(y)
		if dropped := traps.Dropped(y.URL); dropped && n < 200 || !dropped && n > 300 {
			t.Fatalf("after %d tags, dropped is %v", n+1, dropped)
		}
	}
}

func TestWhichGroupsAreDropped(t *testing.T) {
	for name, test := range map[string]struct {
		yield          func(n int) Yield
		requests       int
		dropped, spare string
	}{
		"a calendar": {
			func(n int) Yield { return Yield{URL: at(fmt.Sprint("/day/", n)), Gain: NoStory} },
			30, "/day/5000", "/day/5000/fair",
		},
		"a calendar that leads only into itself": {
			func(n int) Yield {
				return Yield{URL: at(fmt.Sprint("/day/", n)), Gain: NoStory, Leads: []weburl.URL{at(fmt.Sprint("/day/", n+1))}}
			},
			30, "/day/5000", "/news/5000",
		},
		"a folder that is gone": {
			func(n int) Yield { return Yield{URL: at("/old/" + word(n)), Gain: DeadLink} },
			15, "/old/wheat", "/new/wheat",
		},
		"tag pages under a name with accents": {
			func(n int) Yield { return Yield{URL: at("/catégorie/" + word(n)), Gain: NoStory} },
			30, "/catégorie/wheat", "/actualités/wheat",
		},
		"tag pages": {
			func(n int) Yield { return Yield{URL: at("/tag/" + word(n) + "/"), Gain: NoStory} },
			30, "/tag/wheat/", "/wheat/",
		},
		"one parameter among others": {
			func(n int) Yield {
				if n%2 == 0 {
					return Yield{URL: at(fmt.Sprint("/?p=", n)), Gain: NewArticle}
				}
				return Yield{URL: at("/?tag=" + word(n)), Gain: NoStory}
			},
			60, "/?tag=wheat", "/?p=999",
		},
		"facets in ever new combinations": {
			func(n int) Yield {
				return Yield{URL: at("/shop?" + word(n) + "=1"), Gain: NoStory, Leads: []weburl.URL{at("/shop?" + word(n+1) + "=1")}}
			},
			30, "/shop?colour=red", "/news?colour=red",
		},
		"a token between twin hosts": {
			func(n int) Yield {
				return Yield{URL: at([]string{"//a.test", "//m.a.test"}[n%2] + "/news/oats?t=" + word(n)), Gain: Nothing}
			},
			30, "//www.a.test/news/rye?t=x", "/news/rye",
		},
		"a mistyped relative link": {
			func(n int) Yield { return Yield{URL: at("/" + word(n) + "/www.b.test"), Gain: Nothing} },
			10, "/story/www.b.test", "/story/part",
		},
		"dead links at the top that begin alike": {
			func(n int) Yield { return Yield{URL: at("/share-this-story-" + word(n)), Gain: Nothing} },
			10, "/share-this-story-oats", "/share-prices-fall",
		},
		"one wire story under ever new URLs": {
			func(n int) Yield { return Yield{URL: at(fmt.Sprint("/wire/", n)), Gain: WireCopy, Checksum: 7} },
			31, "/wire/5000", "/news/5000",
		},
	} {
		t.Run(name, func(t *testing.T) {
			var traps Traps
			for n := range test.requests {
				if traps.Dropped(at(test.dropped)) {
					t.Fatalf("dropped after only %d requests", n)
				}
				traps.Record(test.yield(n))
			}
			if !traps.Dropped(at(test.dropped)) || traps.Dropped(at(test.spare)) {
				t.Errorf("dropped: %v and %v, want true and false", traps.Dropped(at(test.dropped)), traps.Dropped(at(test.spare)))
			}
		})
	}
}

func TestWhichGroupsStay(t *testing.T) {
	for name, yield := range map[string]func(n int) Yield{
		"one request in four pays": func(n int) Yield {
			return Yield{URL: at(fmt.Sprint("/x/", n)), Gain: []Gain{NewArticle, Nothing, NoStory, NoStory}[n%4]}
		},
		"wire copies": func(n int) Yield {
			return Yield{URL: at(fmt.Sprint("/x/", n)), Gain: WireCopy, Checksum: uint64(n)}
		},
		"an archive that shows new stories": func(n int) Yield {
			return Yield{URL: at(fmt.Sprint("/x/", n)), Gain: NoStory, Leads: []weburl.URL{at("/news/" + word(n))}}
		},
	} {
		var traps Traps
		for n := range 1000 {
			traps.Record(yield(n))
			if traps.Dropped(at("/x/5000")) {
				t.Fatalf("%s: dropped after %d requests", name, n+1)
			}
		}
	}
}

func TestTwoGroupsCannotKeepEachOtherAlive(t *testing.T) {
	var traps Traps
	for n := range 200 {
		day, week := at(fmt.Sprint("/day/", n)), at(fmt.Sprint("/week/", n))
		traps.Record(Yield{URL: day, Gain: NoStory, Leads: []weburl.URL{week}})
		traps.Record(Yield{URL: week, Gain: NoStory, Leads: []weburl.URL{day}})
	}
	if !traps.Dropped(at("/day/5000")) || !traps.Dropped(at("/week/5000")) {
		t.Error("they are still fetched")
	}
}

func TestADroppedGroupIsProbedEverMoreRarelyAndRecoversByOneArticle(t *testing.T) {
	var traps Traps
	tried := 0
	for n := range 10_000 {
		url := at(fmt.Sprint("/day/", n))
		if !traps.check(url).Refused() {
			tried++
			traps.Record(Yield{URL: url, Gain: NoStory})
		}
	}
	if probes := tried - firstAllowance; probes < 5 || probes > 15 {
		t.Errorf("%d probes", probes)
	}
	traps.Record(Yield{URL: at("/day/1"), Gain: NewArticle})
	if traps.Dropped(at("/day/2")) {
		t.Error("it is still dropped")
	}
}

func TestGrowingPaths(t *testing.T) {
	for path, want := range map[string]bool{"/2011/11/11/11/a": false, "/a/b/a/b/a": true, "/a/b/a": false} {
		if got := isGrowing(path); got != want {
			t.Errorf("%s: got %v", path, got)
		}
	}
}
