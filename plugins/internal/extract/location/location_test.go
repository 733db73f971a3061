package location

import "testing"

func TestResolve(t *testing.T) {
	for _, c := range []struct{ base, ref, want string }{
		{"", " rye ", "https://farm.test/news/rye"},
		{"/old/", "rye", "https://farm.test/old/rye"},
		{"", "/up-5%", "https://farm.test/up-5%25"},
		{"", "mailto:desk@farm.test", ""},
		{"", "", ""},
	} {
		if got := Resolve("https://farm.test/news/oats", c.base, c.ref); got != c.want {
			t.Errorf("%q against %q gives %q, want %q", c.ref, c.base, got, c.want)
		}
	}
}

func TestURLsOfOnePageHaveOneLocation(t *testing.T) {
	plain, _ := Parse("https://farm.test/oats")
	for url, want := range map[string]bool{
		"http://www.farm.test/Oats/": true, "https://m.farm.test/oats/index.html?utm_source=x": true,
		"https://farm.test/oats?id=2": false, "https://mill.test/oats": false,
	} {
		if other, _ := Parse(url); other.Covers(plain) != want {
			t.Errorf("%s: Covers is not %v", url, want)
		}
	}
}

func TestArchivesAreToldFromPermalinks(t *testing.T) {
	for path, want := range map[string][2]bool{
		"/tag/oats": {true, false}, "/2026/03": {true, false}, "/news/page/2": {true, false}, "/?cat=4": {true, false},
		"/2026/03/oats": {false, true}, "/news/oats-are-in": {false, true}, "/about": {false, false},
	} {
		l, _ := Parse("https://farm.test" + path)
		if got := [2]bool{l.IsArchive(), l.IsPermalink()}; got != want {
			t.Errorf("%s: archive and permalink are %v, want %v", path, got, want)
		}
	}
}
