package fetch

import (
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
)

func TestCharsetIsTakenFromTheBestEvidence(t *testing.T) {
	const (
		german   = "<p>Der Weizenpreis für März"
		russian  = "<p>Урожай пшеницы в этом году оказался выше, чем ожидали в министерстве сельского хозяйства."
		japanese = "<p>今年の小麦の収穫は、農林水産省の予想を大きく上回りました。農家の人たちはとても喜んでいます。"
	)
	padding := "<style>" + strings.Repeat(" ", 5000) + "</style>"
	for name, c := range map[string]struct{ prefix, text, encoding, contentType string }{
		"byte order mark over header": {"\xEF\xBB\xBF", german, "utf-8", "text/html; charset=iso-8859-1"},
		"UTF-16 mark":                 {"\xFF\xFE", german, "utf-16le", "text/html; charset=utf-8"},
		"header over meta":            {"", "<meta charset=utf-8>" + russian, "koi8-r", `text/html; charset="KOI8-R"`},
		"unknown name in the header":  {"", "<meta charset=windows-1251>" + russian, "windows-1251", "text/html; charset=none"},
		"late meta":                   {"", padding + `<meta http-equiv=Content-Type content="text/html; charset=koi8-r">` + russian, "koi8-r", ""},
		"meta in a comment":           {"", "<!-- <meta charset=koi8-r> -->" + german, "utf-8", ""},
		"meta that claims UTF-16":     {"", "<meta charset=utf-16>" + german, "utf-8", ""},
		"XML declaration":             {"", `<?xml version="1.0" encoding="ISO-8859-5"?>` + russian, "iso-8859-5", "text/xml"},
		"valid UTF-8 after ASCII":     {"", padding + german, "utf-8", "text/html"},
		"guess Western":               {"", padding + german, "windows-1252", ""},
		"guess Cyrillic":              {"", padding + russian, "windows-1251", ""},
		"guess Japanese":              {"", padding + japanese, "shift_jis", ""},
	} {
		encoding, _ := charset.Lookup(c.encoding)
		body, _ := encoding.NewEncoder().String(c.text)
		if got := string(Decode([]byte(c.prefix+body), c.contentType)); got != c.text {
			t.Errorf("%s: the text ends %q", name, got[max(0, len(got)-40):])
		}
	}
}

func TestStrayByteIsRepairedAndDoesNotChangeTheCharset(t *testing.T) {
	for _, start := range []string{"<p>Grüne Äpfel", "<meta charset=utf-8>"} {
		text := start + strings.Repeat(" ", 2000) + strings.Repeat("Grüne Äpfel für Köln ", 5)
		if got := string(Decode([]byte(text+"\xff"), "")); got != text+"\uFFFD" {
			t.Errorf("after %s: the text ends %q", start, got[len(got)-30:])
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte("\xFF\xFE<\x00p"), "")
	f.Add([]byte("<meta charset=shift_jis>\x81"), "text/html")
	f.Fuzz(func(t *testing.T, body []byte, contentType string) {
		if text := Decode(body, contentType); !utf8.Valid(text) {
			t.Errorf("got %q", text)
		}
	})
}
