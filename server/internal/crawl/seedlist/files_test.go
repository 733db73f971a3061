package seedlist

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func read(file File) (urls, warnings []string, _ error) {
	list, err := Read(file)
	if err != nil {
		return nil, nil, err
	}
	for _, site := range list.Sites {
		urls = append(urls, site.URL)
	}
	return urls, list.Warnings, nil
}

func seeds(name, content string) (urls, warnings []string, _ error) {
	return read(File{Name: name, Content: []byte(content)})
}

func domains(name, content string) (urls, warnings []string, _ error) {
	return read(File{Name: name, Content: []byte(content), Blocklist: true})
}

func utf16(text string, order unicode.Endianness, mark unicode.BOMPolicy) string {
	encoded, _ := unicode.UTF16(order, mark).NewEncoder().String(text)
	return encoded
}

func TestSeedListsAsPeopleSaveThem(t *testing.T) {
	const plain = "https://a.test/x,y?p=1&q=2\ngrün.test\n"
	for name, content := range map[string]string{
		"plain.txt":     plain,
		"notepad.txt":   "\uFEFF# Our sites\r\n\r\n  https://a.test/x,y?p=1&q=2\u00A0 # daily\r\n\"grün.test\"",
		"old-mac.txt":   "My list of sites\r" + strings.ReplaceAll(plain, "\n", "\r"),
		"latin1.txt":    strings.ReplaceAll(plain, "ü", "\xfc"),
		"utf16.txt":     utf16(plain, unicode.LittleEndian, unicode.UseBOM),
		"utf16-big.txt": utf16(plain, unicode.BigEndian, unicode.UseBOM),
		"excel.csv":     "Sources for 2026,,\n,,\nName,URL,Notes\nA.Test,\"https://a.test/x,y?p=1&q=2\",\"see\nhttps://b.test\"\nGreen,grün.test,\n",
		"german.csv":    "sep=;\nName;Adresse\nEins;https://a.test/x,y?p=1&q=2\nZwei;grün.test\n",
		"unicode.txt":   utf16("Site\tOwner\r\nhttps://a.test/x,y?p=1&q=2\tann@a.test\r\ngrün.test\t\r\n", unicode.LittleEndian, unicode.UseBOM),
		"reader.opml": `<?xml version="1.0"?><opml><head><title/></head><body><outline text="Q & A">` +
			`<outline htmlUrl="https://a.test/" xmlUrl="https://a.test/x,y?p=1&amp;q=2"/><outline htmlUrl='grün.test'/></outline></body></opml>`,
	} {
		got, skipped, err := seeds(name, content)
		if err != nil || skipped != nil || !slices.Equal(got, strings.Fields(plain)) {
			t.Errorf("%s: got %q, skipped %v, %v", name, got, skipped, err)
		}
	}
}

func TestLinesWithoutAnAddressAreReported(t *testing.T) {
	_, skipped, err := seeds("s.txt", "a.test\nBritish ones\nb.test")
	if err != nil || !strings.HasSuffix(strings.Join(skipped, ""), "line 2") {
		t.Errorf("skipped %v, %v", skipped, err)
	}
	for content, want := range map[string]string{
		"a.test\n\nhtp://b.test": "line 3", "Nothing here": "holds no URL",
		"PK\x03\x04\x14\x00": "save it as text or CSV",
		utf16("a.test", unicode.BigEndian, unicode.IgnoreBOM): "in UTF-8",
	} {
		if _, _, err := seeds("s.txt", content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", content, err, want)
		}
	}
}

func TestBlocklistsPlainOrInHostsForm(t *testing.T) {
	got, _, err := domains("hosts",
		"Blocked domains\r\n127.0.0.1 localhost\n::1 ip6-loopback\n0.0.0.0\tads.test spam.test # both\n*.Junk.test\n")
	if err != nil || !slices.Equal(got, []string{"ads.test", "spam.test", "Junk.test"}) {
		t.Errorf("got %q, %v", got, err)
	}
	_, _, err = domains("list", "ads.test\nspam_test")
	if err == nil || !strings.Contains(err.Error(), "line 2") {
		t.Errorf("got %v", err)
	}
}
