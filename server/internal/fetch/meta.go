package fetch

import (
	"bytes"
	"iter"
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
