package dates

import (
	"testing"
	"time"
)

func show(d Date) string {
	switch {
	case d.IsZero():
		return ""
	case d.HasTime:
		return d.Time.Format("2006-01-02 15:04")
	}
	return d.Time.Format(time.DateOnly)
}

var examples = []struct{ text, locale, want string }{
	{"2026-03-10T11:00:00.250+05:30", "", "2026-03-10 05:30"},
	{"2026-03-10T11:00:00Z", "", "2026-03-10 11:00"},
	{"2026-03-10 11:00:00 -0500", "", "2026-03-10 16:00"},
	{"2026-03-10T00:00:00+01:00", "", "2026-03-10"},
	{"20260310", "", "2026-03-10"},
	{"20260310T1100Z", "", "2026-03-10 11:00"},
	{"1773140400", "", "2026-03-10 11:00"},
	{"Tue, 10 Mar 2026 11:00:00 CDT", "", "2026-03-10 16:00"},
	{"Tue Mar 10 11:00:00 EST 2026", "", "2026-03-10 16:00"},
	{"Published March 10th, 2026 at 9:05 p.m. AEDT", "", "2026-03-10 10:05"},
	{"12:30 AM ET, Wed July 1, 2026", "en", "2026-07-01 04:30"},
	{"Jan. 5, 2026, 3pm PT", "en-US", "2026-01-05 23:00"},
	{"Sept. 5, 2026 10:00 GMT+2", "", "2026-09-05 08:00"},
	{"10. März 2026, 14:30 Uhr MEZ", "de", "2026-03-10 13:30"},
	{"Publié le 1er août 2026 à 09h15", "fr", "2026-08-01 09:15"},
	{"3 juil. 2026", "fr", "2026-07-03"},
	{"10 de marzo de 2026", "es", "2026-03-10"},
	{"10 maggio 2026", "it", "2026-05-10"},
	{"10 października 2026", "pl", "2026-10-10"},
	{"2026年3月10日 11:00", "ja", "2026-03-10 11:00"},
	{"03.04.2026", "", "2026-04-03"},
	{"03.04.2026 - 05.04.2026", "", "2026-04-03"},
	{"03/04/2026", "en-US", "2026-03-04"},
	{"03/04/2026", "en-GB", "2026-04-03"},
	{"25/04/2026", "", "2026-04-25"},
	{"03/04/2026", "en", ""},
	{"10 March", "", ""},
	{"March 2026", "", ""},
	{"yesterday at 20:19", "", ""},
	{"2026-02-30", "", ""},
	{"1970-01-01T00:00:00Z", "", ""},
}

func TestParse(t *testing.T) {
	for _, c := range examples {
		if got := show(Parse(c.text, c.locale)); got != c.want {
			t.Errorf("Parse(%q, %q) = %q, want %q", c.text, c.locale, got, c.want)
		}
	}
}

func TestInURL(t *testing.T) {
	for path, want := range map[string]string{
		"/2026/03/10/oats": "2026-03-10", "/news/2026/mar/10/oats": "2026-03-10", "/oats-20260310.html": "2026-03-10",
		"/2026/03/oats": "", "/id/20269910": "", "/x?d=/2026/03/10/": "",
	} {
		if got := show(InURL("http://farm.test" + path)); got != want {
			t.Errorf("%s gives %q, want %q", path, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range examples {
		f.Add(c.text, c.locale)
	}
	f.Fuzz(func(t *testing.T, text, locale string) {
		for _, d := range []Date{Parse(text, locale), InURL(text)} {
			if !d.IsZero() && (d.Time.Year() < 1899 || d.Time.Year() > 2100 || !d.HasTime && d.Time.Unix()%(24*60*60) != 0) {
				t.Errorf("%q gives %+v", text, d)
			}
		}
	})
}

func TestYearsOfTwoDigits(t *testing.T) {
	for _, c := range []struct{ text, locale, want string }{
		{"10.03.26", "", "2026-03-10"},
		{"Ann Lee | 10.03.26, 14:30", "de", "2026-03-10 14:30"},
		{"3/10/26", "en-US", "2026-03-10"},
		{"10-Mar-99", "", "1999-03-10"},
		{"10.Mär.26", "de", "2026-03-10"},
		{"10 March 2026", "", "2026-03-10"},
		{"3/10/26", "en", ""},
		{"version 1.2.26", "", ""},
		{"10.03.26.4", "", ""},
		{"10 Mar.11:00", "", ""},
	} {
		if got := show(ParseShort(c.text, c.locale)); got != c.want {
			t.Errorf("ParseShort(%q, %q) = %q, want %q", c.text, c.locale, got, c.want)
		}
	}
}
