package extracttest

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
)

// newsWriter makes up pages in the proportions of real news pages: mostly scripts, styles, menus and teasers.
type newsWriter struct {
	bytes.Buffer
	random *rand.Rand
	words  []string
}

// NewsPage generates a page like those of a large news site. One seed always gives the same page.
func NewsPage(seed uint64) []byte {
	w := &newsWriter{random: rand.New(rand.NewPCG(seed, 0)), words: strings.Fields(
		"the a of in and to for with that said farmers growers wheat barley harvest prices rain market tonnes export season " +
			"yields cattle ministry week higher lower after before expected across region crop soil dry traders co-op’s")}
	headline, lead := w.phrase(9), w.phrase(25)+"."
	w.head(headline, lead)
	w.line(`<body class="single wide"><div id="page"><header class="site-header"><a href="/"><img src="/logo.png" alt="Field Post"></a>`)
	w.menu("nav", 8)
	w.line(`</header><main class="layout"><article class="story"><h1 class="story__title">%s</h1>`, headline)
	w.line(`<p class="byline">By <a rel="author" href="/people/1">Field Desk</a> <time datetime="2026-03-10T11:00:00Z">10 March 2026</time></p>`)
	w.line(`<div class="story__body"><p>%s</p>`, lead)
	for i := range 10 + w.random.IntN(20) {
		w.line(`<p>%s <a href="%s">%s</a> &amp; %s.</p>`, w.phrase(25), w.path(), w.phrase(3), w.phrase(15))
		if i%5 == 4 {
			w.line(`<div class="ad-slot" id="slot-%d"><span>Advertisement</span><script>show(%[1]d)</script></div><h2>%s</h2>`, i, w.phrase(4))
		}
	}
	w.line(`</div></article><aside class="sidebar"><h2>Most read</h2>`)
	for range 30 + w.random.IntN(30) {
		w.teaser()
	}
	w.line(`</aside></main>`)
	w.menu("footer", 5)
	w.line(`</div></body></html>`)
	return w.Bytes()
}

func (w *newsWriter) head(headline, lead string) {
	w.line(`<!doctype html><html lang="en-GB"><head><meta charset="utf-8"><title>%s | Field Post</title>`, headline)
	w.line(`<meta property="og:title" content="%s"><meta property="og:description" content="%s">`, headline, lead)
	w.line(`<meta property="og:site_name" content="Field Post"><meta property="og:image" content="%s.jpg">`, w.path())
	w.line(`<script type="application/ld+json">{"@type":"NewsArticle","headline":%q,"description":%q,"datePublished":"2026-03-10T11:00:00Z",`+
		`"author":[{"@type":"Person","name":"Field Desk"}],"keywords":["wheat","prices"]}</script>`, headline, lead)
	for i := range 25 {
		w.line(`<meta name="setting-%d" content="%s"><link rel="preload" href="%s.js">`, i, w.phrase(3), w.path())
		w.line(`<script>%s</script><!-- %s -->`, strings.Repeat(`for(var i=0;i<n;i++){q.push({id:"slot"+i,size:[300,250]})}`, w.random.IntN(70)), w.phrase(5))
	}
	w.line(`<style>%s</style></head>`, strings.Repeat(`.card>a:hover{color:#123;margin:0 auto}`, 500))
}

func (w *newsWriter) menu(tag string, groups int) {
	w.line(`<%s>`, tag)
	for range groups {
		w.line(`<ul class="menu"><li><svg viewBox="0 0 24 24"><path d="%s"/></svg></li>`, strings.Repeat("M12 2l3.1 6.3 ", 30))
		for range 12 {
			w.line(`<li class="menu-item menu-item-%d"><a href="%s" data-track="menu"><span>%s</span></a></li>`, w.random.IntN(9999), w.path(), w.phrase(2))
		}
		w.line(`</ul>`)
	}
	w.line(`</%s>`, tag)
}

func (w *newsWriter) teaser() {
	path := w.path()
	w.line(`<div class="card card--small" data-id="%d">`, w.random.Int())
	w.line(`<div class="card__picture"><a href="%s"><img src="%[1]s.jpg" srcset="%[1]s-320.jpg 320w, %[1]s-640.jpg 640w" alt="%s"></a></div>`, path, w.phrase(5))
	w.line(`<div class="card__words"><h3 class="card__title"><a href="%s">%s</a></h3>`, path, w.phrase(8))
	w.line(`<p class="card__text">%s.</p></div></div>`, w.phrase(18))
}

func (w *newsWriter) line(format string, values ...any) {
	_, _ = fmt.Fprintf(w, "        "+format+"\n", values...)
}

func (w *newsWriter) phrase(size int) string {
	words := make([]string, size)
	for i := range words {
		words[i] = w.words[w.random.IntN(len(w.words))]
	}
	text := strings.Join(words, " ")
	return strings.ToUpper(text[:1]) + text[1:]
}

func (w *newsWriter) path() string {
	return "/news/" + strings.ToLower(strings.ReplaceAll(w.phrase(6), " ", "-"))
}
