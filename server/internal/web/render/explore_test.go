package render

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
)

// pagedList fetches ten more stories at each call of more, up to sixty.
const pagedList = `<style>li {height: 250px}</style><ul id="list"></ul><script>
	let page = 0;
	const more = () => page < 6 && fetch("/stories", {method: "POST", body: page++}).then(r => r.text()).then(html => list.insertAdjacentHTML("beforeend", html));
	more();
	</script>`

func pagedSite() *site {
	var s site
	s.HandleFunc("POST /stories", func(w http.ResponseWriter, r *http.Request) {
		var page int
		_, _ = fmt.Fscan(r.Body, &page)
		for i := range 10 {
			_, _ = fmt.Fprintf(w, `<li><a href="/story/%d">Story</a></li>`, page*10+i)
		}
	})
	return &s
}

func testLoadMore(t *testing.T, b *Browser) {
	req := pagedSite().listing(pagedList + `<button onclick="more()">Load more</button>`)
	result := mustRender(t, b, req)
	wantStories(t, result, 60)
	if len(result.More) != 1 {
		t.Errorf("kept %d states of a list that only grew", len(result.More))
	}
	req.Explore = func([]byte) bool { return false }
	wantStories(t, mustRender(t, b, req), 10)
}

func testEndlessScroll(t *testing.T, b *Browser) {
	wantStories(t, mustRender(t, b, pagedSite().listing(pagedList+`<p id="end">…</p>
		<script>new IntersectionObserver(seen => seen.at(-1).isIntersecting && more()).observe(end)</script>`)), 60)
}

func testVirtualList(t *testing.T, b *Browser) {
	wantStories(t, mustRender(t, b, new(site).listing(`
		<div id="box" style="height: 500px; overflow: auto"><div id="rows" style="height: 4000px; position: relative"></div></div>
		<script>
		(box.onscroll = () => {
			const first = Math.floor(box.scrollTop / 50);
			rows.innerHTML = Array.from({length: 10}, (_, i) => first + i).map(n =>
				'<div style="position: absolute; top: ' + n * 50 + 'px"><a href="/story/' + n + '">Story</a></div>').join("");
		})();
		</script>`)), 80)
}

func testRoutes(t *testing.T, b *Browser) {
	result := mustRender(t, b, new(site).listing(`<style>.card {cursor: pointer}</style><main id="app"></main><script>
		const go = path => { history.pushState(null, "", path); draw() };
		const card = (path, title) => '<div><h2>' + title + '</h2><span class="card" onclick="go(\'' + path + '\')">Read on</span></div>';
		const draw = onpopstate = () => app.innerHTML =
			location.hash ? '<a href="/story/' + location.hash.slice(2) + '">Story</a><a href="#/archive">Archive</a>' :
			location.pathname == "/dairy" ? '<a href="/story/milk">Milk</a>' + card("/dairy/cheese", "Cheese") :
			location.pathname != "/" ? "An article" :
			card("/wheat", "Wheat") + card("/dairy", "Dairy") + '<a href="#/archive">Archive</a>' +
				'<p onclick="location = \'/seed\'">Why farmers buy seed so early</p>';
		draw();
		</script>`))
	var paths []string
	for _, route := range result.Routes {
		paths = append(paths, route.Path)
	}
	if want := []string{"/wheat", "/dairy", "/seed", "/dairy/cheese"}; !slices.Equal(paths, want) {
		t.Errorf("routes are %q, want %q", paths, want)
	}
	wantStories(t, result, 2)
}

// Each click replaces the whole page and leaves no history, so only loading it again leads back.
func testNestedStates(t *testing.T, b *Browser) {
	var s site
	s.serve("/app.js", "text/javascript", `
		const show = name => app.innerHTML = '<a href="/story/' + name + '">Story</a>';
		app.innerHTML = '<button onclick="show(1)">Crops</button> <button onclick="show(2)">Cattle</button>'`)
	wantStories(t, mustRender(t, b, s.listing(`<main id="app"></main><script src="/app.js"></script>`)), 2)
	if len(s.asked) != 1 {
		t.Errorf("asked for %q, want the script once", s.asked)
	}
}

func testRiskyControls(t *testing.T, b *Browser) {
	var s site
	mustRender(t, b, s.listing(strings.ReplaceAll(`
		<button CLICK>Log in</button><button CLICK>Jetzt abonnieren</button><a CLICK>Buy now</a>
		<div CLICK>Subscribe to read more of our stories</div><span class="btn-login" CLICK>Me</span>
		<form><input name="q"><button CLICK><b CLICK>Show more</b></button></form>
		<form><input type="password"><button type="button" CLICK>Next</button></form>
		<button onclick="fetch('/star', {method: 'POST'}); fetch('/harmless')">Star</button>`, "CLICK", `onclick="fetch('/clicked?' + this.innerText)"`)))
	if want := []string{"GET http://news.test/harmless"}; !slices.Equal(s.asked, want) {
		t.Errorf("asked for %q, want %q", s.asked, want)
	}
}
