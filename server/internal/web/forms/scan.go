package forms

import (
	"cmp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// What is read of one page. A form with more controls, or a longer value, is never submitted.
const (
	maxForms      = 100
	maxControls   = 200
	maxOptions    = 200
	maxValueBytes = 2000
	maxLabelBytes = 200
)

// markup is a form as the page wrote it.
type markup struct {
	attrs    map[string]string
	controls []*control
	// text is the start of what stands between the controls.
	text string
	// inSearch is true inside a search element.
	inSearch bool
	overlong bool
}

// control is an input, a select, an option, a textarea or a button.
type control struct {
	// kind is an input's or a button's type, and otherwise the tag.
	kind    string
	attrs   map[string]string
	text    string
	options []*control
}

func (c *control) name() string { return c.attrs["name"] }

func (c *control) has(attribute string) bool {
	_, ok := c.attrs[attribute]
	return ok
}

type scanner struct {
	tokens        *html.Tokenizer
	forms         []*markup
	base, charset string
	inSearch      bool

	open *markup
	// list is the open select, and sink is where text goes. Both may be nil.
	list *control
	sink *string
}

// scan reads until so many forms have ended.
func (s *scanner) scan(count int) {
	for s.open != nil || len(s.forms) < count {
		switch s.tokens.Next() {
		case html.ErrorToken:
			return
		case html.TextToken:
			if s.sink != nil && len(*s.sink) < maxLabelBytes {
				text := strings.TrimSpace(string(s.tokens.Text()))
				*s.sink = strings.TrimSpace(*s.sink + " " + clip(text))
			}
		case html.StartTagToken, html.SelfClosingTagToken:
			name, _ := s.tokens.TagName()
			s.start(atom.Lookup(name))
		case html.EndTagToken:
			name, _ := s.tokens.TagName()
			s.end(atom.Lookup(name))
		}
	}
}

func (s *scanner) start(tag atom.Atom) {
	switch tag {
	case atom.Noscript: // A crawler is the visitor whom its forms are meant for.
		s.tokens.NextIsNotRawText()
	case atom.Script, atom.Style:
		s.sink = nil
	case atom.Search:
		s.inSearch = true
	case atom.Base:
		s.base = cmp.Or(s.base, s.attributes()["href"])
	case atom.Meta:
		if s.charset == "" {
			attrs := s.attributes()
			s.charset = cmp.Or(attrs["charset"], charsetIn(attrs["content"]))
		}
	case atom.Form:
		// Forms do not nest: a browser adds the inner one's controls to the outer.
		if s.open == nil {
			s.open = &markup{attrs: s.attributes(), inSearch: s.inSearch}
			s.forms, s.sink = append(s.forms, s.open), &s.open.text
		}
	case atom.Option:
		if s.sink = nil; s.list != nil && len(s.list.options) < maxOptions {
			option := &control{kind: "option", attrs: s.attributes()}
			s.list.options, s.sink = append(s.list.options, option), &option.text
		}
	case atom.Input, atom.Button, atom.Select, atom.Textarea:
		if s.open != nil {
			s.addControl(tag)
		}
	}
}

func (s *scanner) addControl(tag atom.Atom) {
	if len(s.open.controls) == maxControls {
		s.open.overlong = true
		return
	}
	c := &control{kind: tag.String(), attrs: s.attributes()}
	s.open.controls = append(s.open.controls, c)
	switch kind := strings.ToLower(strings.TrimSpace(c.attrs["type"])); tag {
	case atom.Input:
		c.kind = cmp.Or(kind, "text")
	case atom.Button:
		c.kind, s.sink = cmp.Or(kind, "submit"), &c.text
	case atom.Select:
		s.list = c
	}
}

func (s *scanner) end(tag atom.Atom) {
	switch tag {
	case atom.Search:
		s.inSearch = false
	case atom.Form:
		s.open, s.list, s.sink = nil, nil, nil
	case atom.Select, atom.Button, atom.Script, atom.Style:
		if s.list = nil; s.open != nil {
			s.sink = &s.open.text
		}
	}
}

func (s *scanner) attributes() map[string]string {
	attrs := map[string]string{}
	for more := true; more; {
		var key, value []byte
		key, value, more = s.tokens.TagAttr()
		if _, repeated := attrs[string(key)]; !repeated {
			attrs[string(key)] = string(value)
		}
		if len(value) > maxValueBytes && s.open != nil && (string(key) == "value" || string(key) == "name") {
			s.open.overlong = true
		}
	}
	return attrs
}

func clip(text string) string {
	return strings.ToValidUTF8(text[:min(len(text), maxLabelBytes)], "")
}
