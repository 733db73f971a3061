package fetch

import (
	"net/http"
	"strings"
	"testing"
)

func TestCookiesGoBackByteForByte(t *testing.T) {
	pairs := []string{
		`cart={"hay":2,"oats":[1]}`, "fields=north,south", "name=Bo Berg", "prefs[lang]=sv", "app:key=1", "town=Växjö",
		"latin=V\xe4xj\xf6", `quoted="a b"`, `half="a`, `path=C:\hay`, "padded=YQ==", "empty=",
	}
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Via", r.Header.Get("Cookie"))
		for _, pair := range append(pairs, "no-equals", "=no-name") {
			w.Header().Add("Set-Cookie", pair+" ; Path=/shop; Max-Age=60")
		}
	})
	fetcher, req := New(Config{AllowPrivate: true}), request(t, server.URL)
	req.Cookies = Cookies(must(fetcher.Get(t.Context(), req)).Header)
	if first := req.Cookies[0]; first.Path != "/shop" || first.MaxAge != 60 {
		t.Errorf("the attributes are lost: %#v", first)
	}
	if got := must(fetcher.Get(t.Context(), req)).Header.Get("Via"); got != strings.Join(pairs, "; ") {
		t.Errorf("got %s", got)
	}
}

func TestACookieCannotAddAnotherOrAField(t *testing.T) {
	header := http.Header{"Cookie": {"own=1"}}
	addCookies(header, []*http.Cookie{{Name: "a", Value: "1;b=2\r\nHost: x"}})
	if got := header.Get("Cookie"); got != "own=1; a=1b=2Host: x" {
		t.Errorf("got %q", got)
	}
}
