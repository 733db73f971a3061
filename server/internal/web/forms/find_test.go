package forms

import (
	"slices"
	"strings"
	"testing"

	"github.com/furrow/furrow/server/internal/web/weburl"
)

var home = weburl.URL{Scheme: "http", Host: "news.test", Path: "/desk/", Query: "?old=1"}

func proberFor(html string) *Prober {
	p := NewProber(home.Site())
	for _, form := range Find(home, "", []byte(html)) {
		p.Add(form)
	}
	return p
}

func TestOnlySearchFormsGiveAnAddress(t *testing.T) {
	for want, pages := range map[Kind][]string{
		Search: {
			`<form><input name=s></form>`,
			`<FORM ACTION=/find METHOD=GET><INPUT NAME=what><INPUT TYPE=SUBMIT VALUE=Search>`,
			`<form action=/x><input type=search name=a></form>`,
			`<search><form><input name=a></form></search>`,
			`<form><label>Rechercher <input name=mot></label><button>OK</button></form>`,
			`<form><input name="tx_news[sword]"><input type=hidden name=order value=date></form>`,
			`<form action=/newsletter/archive><input name=q placeholder="Search past issues"></form>`,
			`<form><input name=q value="buy a login"></form>`,
			`<noscript><form><input name=q></form></noscript>`,
			`<form action=/archive><select name=year><option>2020<option>2021</select></form>`,
		},
		Login: {
			`<form role=search><input name=q><input type=password name=p></form>`,
			`<form action=/session><input name=userName><button>Continue</button></form>`,
			`<form action=/login><input type=email name=a></form>`,
			`<form><input name=q><input type=hidden name=do value=logout></form>`,
			`<form><input name=q><form><input type=password name=p></form>`,
			`<form><input name=s><button><b>Sign in</b></button></form>`,
		},
		Comment: {
			`<form class=search><input name=q><textarea name=t></textarea></form>`,
			`<form action=/research/7><input name=text><input type=submit value="Post comment"></form>`,
			`<form id=commentform><input name=q></form>`,
		},
		Newsletter: {
			`<form class=search-style><input type=email name=q></form>`,
			`<form><input name=s placeholder="you@example.com"></form>`,
			`<form action=/search/alerts><input name=keywords></form>`,
			`<form><input name=q><button>Abonnieren</button></form>`,
		},
		Shop: {
			`<form action=/cart/add><input name=q value=1></form>`,
			`<form role=search><input name=s><input type=hidden name=post_type value=product></form>`,
			`<form><input type=search name=q placeholder="Search products"></form>`,
		},
		Other: {
			`<form><input name=answer></form>`,
			`<form><input name=zip><button>Find a dealer</button></form>`,
			`<form action=/research/poll><input name=answer></form>`,
			`<form><input name=q><button>Save search</button></form>`,
			`<form><select name=lang><option>en<option>de</select></form>`,
			`<form role=search><input type=search></form>`,
		},
	} {
		for _, html := range pages {
			forms := Find(home, "", []byte(html))
			if len(forms) != 1 || forms[0].Kind != want {
				t.Errorf("%s: got %+v, want %s", html, forms, want)
			}
			if url, ok := proberFor(html).Next([]string{"wheat"}, DefaultBudget); ok != (want == Search) {
				t.Errorf("%s: address %q, %v", html, url, ok)
			}
		}
	}
}

func TestSearchFormsThatAreNotOursToSubmit(t *testing.T) {
	for _, html := range []string{
		`<form method=" Post "><input name=q></form>`,
		`<form><input name=q><button formmethod=post>Search</button></form>`,
		`<form action=https://engine.example/search><input name=q></form>`,
		`<form action="javascript:go()"><input name=q></form>`,
		`<!-- <form><input name=q></form> --><script>"<form><input name=q></form>"</script>`,
		`<form><input name=q>` + strings.Repeat(`<input type=hidden name=a>`, maxControls) + `<input type=password>`,
		`<form><input name=q><input type=hidden name=a value=` + strings.Repeat("x", maxValueBytes+1) + `>`,
	} {
		if url, ok := proberFor(html).Next([]string{"wheat"}, DefaultBudget); ok {
			t.Errorf("%.80s: got %s", html, url)
		}
	}
}

func TestAddressIsWhatABrowserSends(t *testing.T) {
	const term, sent = "blé & rye#", "bl%C3%A9+%26+rye%23"
	for html, want := range map[string]string{
		`<form><input name=q value=old>`:                                          "/desk/?q=" + sent,
		`<base href=/a/><form action="find?lost=1"><input name=q>`:                "/a/find?q=" + sent,
		`<meta charset=latin1><form action=/><input name=q>`:                      "/?q=bl%E9+%26+rye%23",
		`<meta charset=latin1><form action=/ accept-charset=UTF-8><input name=q>`: "/?q=" + sent,
		`<form action=/><input name=author><input name=q><input type=hidden name=in value="a&amp;b"><input name=off disabled>
			<input type=checkbox name=no><input type=checkbox name=yes checked><button name=go value=1>Go</button><button name=lucky>?</button>`: "/?author=&q=" + sent + "&in=a%26b&yes=on&go=1",
		`<form action=/><input name=q><select name=desk><option selected>Sport<option value=x>All desks</select>
			<select name=per_page><option>10<option>50<option>20</select><select name=y required><option value="">Year<option> 2020 </select>
			<input type=radio name=r value=a><input type=radio name=r value=b checked>`: "/?q=" + sent + "&desk=x&per_page=50&y=2020&r=b",
	} {
		if got := Find(home, "", []byte(html))[0].queryURL(term, nil).String(); got != home.Origin()+want {
			t.Errorf("%s:\n got %s\nwant %s", html, got, want)
		}
	}
	if got := Find(home, "text/html; charset=koi8-r", []byte(`<meta charset=utf-8><form><input name=q>`))[0].queryURL("да", nil).Query; got != "?q=%C4%C1" {
		t.Errorf("under the header's charset: %s", got)
	}
}

func TestFormOnEveryPageIsTakenOnce(t *testing.T) {
	p := NewProber(home.Site())
	var added []bool
	for i, html := range []string{
		`<form><input name=q><input type=hidden name=nonce value=1>`,
		`<form action=?><input name=q><input type=hidden name=nonce value=2>`,
		`<form><input name=q><select name=y><option>1<option>2</select>`,
	} {
		page := home
		page.Path += strings.Repeat("a", i)
		added = append(added, p.Add(Find(page, "", []byte(html))[0]))
	}
	if !slices.Equal(added, []bool{true, false, true}) {
		t.Errorf("added: %v", added)
	}
}

func FuzzFind(f *testing.F) {
	f.Add(`<base href=/a><form action=b><input name=q><select name=y><option>1<option value=2>Two</select><button>Search</button></form>`)
	f.Fuzz(func(t *testing.T, html string) {
		if url, ok := proberFor(html).Next([]string{"wheat"}, 1); ok && url.Site() != home.Site() {
			t.Errorf("%s is off the site", url)
		}
	})
}

func BenchmarkFind(b *testing.B) {
	const form = `<form role=search action=/search><input type=search name=q><button>Search</button></form>`
	body := strings.Repeat(`<div class="card"><a href="/story/1">A headline</a><p>Some words about the story, and some more.</p></div>`, 1000)
	for name, html := range map[string]string{"none": body, "header": form + body, "footer": body + form} {
		b.Run(name, func(b *testing.B) {
			document := []byte(html)
			b.SetBytes(int64(len(document)))
			for b.Loop() {
				Find(home, "", document)
			}
		})
	}
}
