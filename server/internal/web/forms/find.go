package forms

import (
	"bytes"
	"cmp"
	"mime"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"

	"github.com/furrow/furrow/server/internal/web/weburl"
)

// Find gives the forms of a document that has been decoded to UTF-8. It builds no tree.
// contentType is the header that came with the document, and may be empty.
func Find(page weburl.URL, contentType string, document []byte) (forms []Form) {
	count := countForms(document)
	if count == 0 {
		return nil
	}
	s := scanner{tokens: html.NewTokenizer(bytes.NewReader(document)), charset: charsetIn(contentType)}
	s.scan(min(count, maxForms))
	base, err := page.Resolve(s.base)
	if err != nil {
		base = page
	}
	for _, m := range s.forms {
		forms = append(forms, m.form(page, base, s.charset))
	}
	return forms
}

// countForms may count too many. It spares the tokenizer all that follows the last form.
func countForms(document []byte) (count int) {
	for {
		at := bytes.IndexByte(document, '<')
		if at < 0 || len(document) < at+len("<form") {
			return count
		}
		if document = document[at+1:]; document[0]|0x20 == 'f' && bytes.EqualFold(document[:4], []byte("form")) {
			count++
		}
	}
}

func (m *markup) form(page, base weburl.URL, pageCharset string) Form {
	button := m.defaultButton()
	action := strings.TrimSpace(cmp.Or(button.attrs["formaction"], m.attrs["action"]))
	form := Form{Kind: m.kind(action), Action: page, Implicit: action == "" || action[0] == '#' || action[0] == '?'}
	var err error
	if !form.Implicit {
		form.Action, err = base.Resolve(action)
	}
	form.Action.Query = ""
	method := strings.ToLower(strings.TrimSpace(cmp.Or(button.attrs["formmethod"], m.attrs["method"], "get")))
	if form.Kind == Search && method == "get" && err == nil && !m.overlong {
		accepted, _, _ := strings.Cut(strings.ReplaceAll(strings.TrimSpace(m.attrs["accept-charset"]), ",", " "), " ")
		if _, name := charset.Lookup(cmp.Or(accepted, pageCharset)); !strings.HasPrefix(name, "utf-") {
			form.Charset = name
		}
		form.Fields = m.fields()
	}
	return form
}

func charsetIn(contentType string) string {
	_, params, _ := mime.ParseMediaType(contentType)
	return params["charset"]
}
