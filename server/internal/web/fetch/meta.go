package fetch

import (
	"bytes"
	"iter"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// Meta is one meta element. Name and HTTPEquiv are in lower case.
type Meta struct {
	Name, HTTPEquiv, Content, Charset string
}

// MetaTags yields a document's meta elements without building its tree. As in
// a browser, those in comments, scripts and noscript do not count.
func MetaTags(document []byte) iter.Seq[Meta] {
	return func(yield func(Meta) bool) {
		tokens := html.NewTokenizer(bytes.NewReader(document))
		for {
			switch tokens.Next() {
			case html.ErrorToken:
				return
			case html.StartTagToken, html.SelfClosingTagToken:
				if name, more := tokens.TagName(); more && string(name) == "meta" && !yield(readMeta(tokens)) {
					return
				}
			}
		}
	}
}

func readMeta(tokens *html.Tokenizer) (meta Meta) {
	for more := true; more; {
		var key, value []byte
		key, value, more = tokens.TagAttr()
		switch value = bytes.TrimSpace(value); string(key) {
		case "name":
			meta.Name = strings.ToLower(string(value))
		case "http-equiv":
			meta.HTTPEquiv = strings.ToLower(string(value))
		case "content":
			meta.Content = string(value)
		case "charset":
			meta.Charset = string(value)
		}
	}
	return meta
}

// UpToLastMeta cuts a document off after the last meta element that has one of some lower-case words,
// which spares MetaTags the rest. BenchmarkUpToLastMeta shows its worth.
func UpToLastMeta(document []byte, words ...string) []byte {
	const longestTag = 1000
	end := 0
	for at := 0; ; {
		next := bytes.IndexByte(document[at:], '<')
		if at += next + 1; next < 0 || at+len("meta") > len(document) {
			return document[:end]
		}
		if document[at]|0x20 != 'm' || !bytes.EqualFold(document[at:at+len("meta")], []byte("meta")) {
			continue
		}
		reach := min(at+longestTag, len(document))
		tag, _, _ := bytes.Cut(document[at:reach], []byte("<"))
		lower := string(bytes.ToLower(tag))
		if slices.ContainsFunc(words, func(word string) bool { return strings.Contains(lower, word) }) {
			end = min(at+64*longestTag, len(document))
			if closed := bytes.Index(document[at:end], []byte("<")); closed >= 0 && bytes.Contains(tag, []byte(">")) {
				end = at + closed
			}
		}
	}
}

// Title gives the text of a document's title element on one line, or "".
func Title(document []byte) string {
	const maxBytes = 1000
	at := bytes.Index(document, []byte("<title"))
	if at < 0 {
		return ""
	}
	tokens := html.NewTokenizer(bytes.NewReader(document[at:min(at+maxBytes, len(document))]))
	if tokens.Next() != html.StartTagToken || tokens.Next() != html.TextToken {
		return ""
	}
	return strings.Join(strings.Fields(strings.ToValidUTF8(string(tokens.Text()), "")), " ")
}
