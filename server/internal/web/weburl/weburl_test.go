package weburl

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

var page = URL{Scheme: "http", Host: "farm.test", Path: "/news/today", Query: "?p=2"}

func TestReferencesResolveAsInABrowser(t *testing.T) {
	for ref, want := range map[string]string{
		"wheat":                         "http://farm.test/news/wheat",
		"\t /oats\n/rye\t":              "http://farm.test/oats/rye",
		"HTTP://FARM.TEST:80/a/../b":    "http://farm.test/b",
		`\\other.test\x`:                "http://other.test/x",
		"#top":                          "http://farm.test/news/today?p=2",
		"https://ann:secret@farm.test/": "https://farm.test/",
		"https://bücher.test/grün":      "https://xn--bcher-kva.test/gr%C3%BCn",
		"http://0x7f.1/":                "http://127.0.0.1/",
		"/up-5%-today":                  "http://farm.test/up-5%-today",
		"/go?to=http://other.test/":     "http://farm.test/go?to=http://other.test/",
	} {
		if got, err := page.Resolve(ref); err != nil || got.String() != want {
			t.Errorf("Resolve(%q) = %v, %v; want %s", ref, got, err, want)
		}
	}
}

func TestOtherSchemesAndBrokenAddressesAreRefused(t *testing.T) {
	for _, ref := range []string{"mailto:a@farm.test", "javascript:go()", "file:///etc/hosts", "http://[feed", "http://"} {
		if got, err := page.Resolve(ref); err == nil {
			t.Errorf("Resolve(%q) = %v, want an error", ref, got)
		}
	}
}

func TestNormalizeDropsTrackingAndSessions(t *testing.T) {
	for ref, want := range map[string]string{
		"/a?utm_source=mail&UTM_Medium=x":         "/a",
		"/a?id=7&fbclid=abc&p=2":                  "/a?id=7&p=2",
		"/a;jsessionid=0AB1?x=1":                  "/a?x=1",
		"/a?PHPSESSID=77aa":                       "/a",
		"/a?sid=0123456789abcdef0123456789abcdef": "/a",
		"/%7Eann/%c3%bc?":                         "/~ann/%C3%BC",
	} {
		u, _ := page.Resolve(ref)
		if got := u.Normalize(); got.Path+got.Query != want {
			t.Errorf("Normalize(%q) = %v, want %s", ref, got, want)
		}
	}
}

func TestNormalizeNeverMergesDifferentPages(t *testing.T) {
	for _, ref := range []string{"/A/", "/a%2Fb", "/s?id=1;p=2", "/s?utm_source=x;id=4", "/s?sid=4711", "/s?b=1&a=2", "/s?ref=17", "/s?=x", "/a//b"} {
		u, _ := page.Resolve(ref)
		if got := u.Normalize(); got.Path+got.Query != ref {
			t.Errorf("Normalize(%q) = %v", ref, got)
		}
	}
}

func TestSeedsMayBeBareDomains(t *testing.T) {
	for raw, want := range map[string]string{
		" farm.test ":                  "https://farm.test/",
		"farm.test:8443/news":          "https://farm.test:8443/news",
		"farm.test/?u=http://b.test/x": "https://farm.test/?u=http://b.test/x",
		"http://farm.test":             "http://farm.test/",
		"Website":                      "",
		"ann@farm.test":                "",
		"ftp://farm.test":              "",
		"two words.test":               "",
	} {
		got, err := ParseSeed(raw)
		if (err != nil) != (want == "") || err == nil && got.String() != want {
			t.Errorf("ParseSeed(%q) = %v, %v; want %q", raw, got, err, want)
		}
	}
}

func TestSiteIsTheRegistrableDomain(t *testing.T) {
	for host, want := range map[string]string{"www.fwi.co.uk": "fwi.co.uk", "a.b.test:81": "b.test", "b.test.": "b.test", "10.1.2.3": "10.1.2.3", "[::1]:80": "::1"} {
		if got := (URL{Host: host}).Site(); got != want {
			t.Errorf("Site(%s) = %s, want %s", host, got, want)
		}
	}
	if got := slices.Collect(URL{Host: "a.b.test:81"}.Domains); !slices.Equal(got, []string{"a.b.test", "b.test", "test"}) {
		t.Errorf("Domains = %v", got)
	}
}

func TestStdKeepsEscapedSlashes(t *testing.T) {
	u, _ := page.Resolve("/a%2Fb|c/5%-up?q=%zz;x")
	if got, want := u.Std().RequestURI(), "/a%2Fb%7Cc/5%25-up?q=%zz;x"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func checkReference(t interface{ Fatalf(string, ...any) }, ref string) {
	slow, err := page.resolveWHATWG(ref)
	if fast, ok := page.resolvePlain(ref); ok && (err != nil || fast != slow) {
		t.Fatalf("%q: the fast path gives %v, WHATWG gives %v, %v", ref, fast, slow, err)
	}
	if once := slow.Normalize(); err == nil && once.Normalize() != once {
		t.Fatalf("%q: normalised to %v, and then to %v", ref, once, once.Normalize())
	}
}

func TestFastPathAgreesWithWHATWG(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"http://", "https://", "/", "//", "a", "b.test", "1", ".", "..", "?", "#", "&", "=", "%2e", "%", ":80", "@", "-", " ", "utm_a", "xn--"})
	rapid.Check(t, func(t *rapid.T) {
		ref := ""
		for _, piece := range rapid.SliceOfN(pieces, 1, 8).Draw(t, "pieces") {
			ref += piece
		}
		checkReference(t, ref)
	})
}

func FuzzResolve(f *testing.F) {
	for _, ref := range []string{"/a/b?c=d#e", "https://www.farm.test/x;y", "../z", "/a%41%2f;jsessionid=1"} {
		f.Add(ref)
	}
	f.Fuzz(func(t *testing.T, ref string) { checkReference(t, ref) })
}
