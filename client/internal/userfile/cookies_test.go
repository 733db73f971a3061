package userfile

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
)

func TestCookieFilesAsPeopleSaveThem(t *testing.T) {
	const plain = "# Netscape HTTP Cookie File\n# Edit at your own risk.\n\n" +
		"#HttpOnly_.news.test\tTRUE\t/\tTRUE\t1900000000\tsession\ta=b#c\n" +
		"www.news.test\tFALSE\t/my desk\tFALSE\t0\tprefs\t{\"a\": \"x  TRUE 1 y\"}\n" +
		"news.test\tFALSE\t/\tFALSE\t0\tempty\t\n"
	want := []Cookie{
		{Domain: "news.test", Subdomains: true, Path: "/", Secure: true, HTTPOnly: true, Expires: time.Unix(1900000000, 0).UTC(), Name: "session", Value: "a=b#c"},
		{Domain: "www.news.test", Path: "/my desk", Name: "prefs", Value: `{"a": "x  TRUE 1 y"}`},
		{Domain: "news.test", Path: "/", Name: "empty"},
	}
	swap := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(plain) }
	for name, content := range map[string]string{
		"curl":             plain,
		"notepad":          "\uFEFF" + swap("\n", "\r\n"),
		"utf16":            utf16(swap("\n", "\r\n"), unicode.LittleEndian, unicode.UseBOM),
		"one space":        swap("\t", " "),
		"pasted":           swap("\t", "    ", "\n", " \n  "),
		"spaces and tabs":  swap("\t", " \t"),
		"lower case":       swap("\tTRUE", "\ttrue", "FALSE", "false", "news", "NEWS"),
		"title row":        "Domain\tSubdomains\tPath\tSecure\tExpiry\tName\tValue\n" + plain,
		"python":           swap("\t0\t", "\t\t"),
		"wget's port":      swap(".test", ".test:8080"),
		"no path":          swap("\t/\t", "\t"),
		"empty path":       swap("\t/\t", "\t\t"),
		"fractions":        swap("1900000000", "1900000000.25", "\t0\t", "\t-1\t"),
		"milliseconds":     swap("1900000000", "1900000000000"),
		"chrome's own era": swap("1900000000", "13544473600000000"),
	} {
		if got, err := Cookies(file(t, "cookies.txt", content)); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}

func TestOddCookiesAreKept(t *testing.T) {
	for line, want := range map[string]Cookie{
		"grün.test\tFALSE\t/\tFALSE\t0\ta\tb":                {Domain: "xn--grn-ioa.test", Path: "/", Name: "a", Value: "b"},
		"::1\tFALSE\t/\tFALSE\t0\t7\t8":                      {Domain: "::1", Path: "/", Name: "7", Value: "8"},
		"a.test\tFALSE\t/\tFALSE\t\t7\t8":                    {Domain: "a.test", Path: "/", Name: "7", Value: "8"},
		"a.test\tFALSE\t/\tFALSE\t0\t\tnameless":             {Domain: "a.test", Path: "/", Value: "nameless"},
		"a.test\tFALSE\t/\tFALSE\t0\tmy name\tb":             {Domain: "a.test", Path: "/", Name: "my name", Value: "b"},
		"a.test\tFALSE\t/\tFALSE\t9223372036854775807\ta\tb": {Domain: "a.test", Path: "/", Name: "a", Value: "b", Expires: time.Date(9999, 12, 31, 23, 59, 59, 0, time.UTC)},
	} {
		if got, err := Cookies(file(t, "cookies.txt", line)); err != nil || got[0] != want {
			t.Errorf("%q: got %v, %v", line, got, err)
		}
	}
}

func TestCookieErrorsNameTheLineAndNoValue(t *testing.T) {
	for content, want := range map[string]string{
		"# Cookies\n\nsession=SECRET; b=2":                          "line 3: this is no cookie",
		"a.test\tTRUE\t/\tTRUE\t0\ta\tb\nSECRET":                    "line 2: this is no cookie",
		"a.test\tTRUE\t/\tTRUE\tSECRET\ta\tb":                       "line 1: this is no cookie",
		"a.test\tTRUE\t/\tTRUE\t1.2.3\ta\tSECRET":                   "line 1: the expiry",
		"a/SECRET\tTRUE\t/\tTRUE\t0\ta\tb":                          "line 1: the first column",
		"a.test\tTRUE\t/\tTRUE\t0\ta\tSECRET; admin=1":              "line 1: the name or the value",
		`[{"domain": "a.test", "name": "a", "value": "SECRET"}]`:    "line 1: this is JSON",
		"# Netscape HTTP Cookie File\n#a.test TRUE / TRUE 0 SECRET": "holds no cookie",
	} {
		if _, err := Cookies(file(t, "cookies.txt", content)); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(strings.ToUpper(err.Error()), "SECRET") {
			t.Errorf("%q: got %v, want %s", content, err, want)
		}
	}
}

func TestPrintedCookieHidesItsValue(t *testing.T) {
	c := Cookie{Domain: "a.test", Name: "session", Value: "SECRET"}
	if text := fmt.Sprintf("%v %+v %#v", c, &c, []Cookie{c}); strings.Contains(text, "SECRET") || !strings.Contains(text, "session") {
		t.Error(text)
	}
}

func file(t *testing.T, name, content string) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func utf16(text string, order unicode.Endianness, mark unicode.BOMPolicy) string {
	encoded, _ := unicode.UTF16(order, mark).NewEncoder().String(text)
	return encoded
}
