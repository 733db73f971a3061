package forms

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// kind errs towards not submitting: a form is a search only on evidence, and any sign of an action outweighs that.
func (m *markup) kind(action string) Kind {
	switch {
	case m.hasControl("password"):
		return Login
	case m.hasControl("textarea"):
		return Comment
	}
	actions := m.actions(action)
	names := lowerWords(
		m.attrs["id"], m.attrs["class"], m.attrs["name"], m.attrs["role"], m.attrs["aria-label"], action)
	if kind := kindNamed(actions); kind != Other {
		return kind
	}
	if m.asksForEmail() {
		if kind := kindNamed(names); kind != Other {
			return kind
		}
		return Newsletter
	}
	box := m.searchBox()
	// Visible labels outweigh the names in the markup, since a newsletter's archive has a search box too.
	labels := m.defaultButton().label()
	if box != nil {
		labels += " " + box.label()
	}
	saysSearch := searchWords.MatchString(labels)
	switch kind := kindNamed(names); {
	case shopWords.MatchString(names + " " + labels):
		return Shop
	case kind != Other && !saysSearch:
		return kind
	case m.hasControl("file"), m.hasControl("tel"), actionWords.MatchString(actions):
		return Other
	}
	saysSearch = saysSearch || m.inSearch || searchWords.MatchString(names+" "+lowerWords(m.text))
	if box != nil && (saysSearch || queryName.MatchString(lowerWords(box.name()))) {
		return Search
	}
	if box == nil && m.hasControl("select") && !slices.ContainsFunc(m.controls, (*control).isText) &&
		(saysSearch || browseWords.MatchString(names+" "+labels)) {
		return Search
	}
	return Other
}

func kindNamed(words string) Kind {
	switch {
	case shopWords.MatchString(words):
		return Shop
	case commentWords.MatchString(words):
		return Comment
	case newsletterWords.MatchString(words):
		return Newsletter
	case loginWords.MatchString(words):
		return Login
	}
	return Other
}

// actions gives the words that say what submitting does.
func (m *markup) actions(action string) string {
	target, query, _ := strings.Cut(action, "?")
	words := []string{path.Base(target), query, m.defaultButton().label()}
	actionNames := []string{"action", "act", "do", "task", "op", "cmd", "mode", "type", "post type"}
	for _, c := range m.controls {
		switch name := lowerWords(c.name()); {
		case c.isText(), c.kind == "number":
			words = append(words, name)
		case c.kind == "hidden" && slices.Contains(actionNames, name):
			words = append(words, clip(c.attrs["value"]))
		case c.kind == "hidden" && shopWords.MatchString(name):
			words = append(words, name)
		}
	}
	return lowerWords(words...)
}

func (m *markup) asksForEmail() bool {
	return slices.ContainsFunc(m.controls, func(c *control) bool {
		if c.kind == "email" {
			return true
		}
		return c.isText() && (emailWords.MatchString(c.label()) || strings.Contains(c.attrs["placeholder"], "@"))
	})
}

// searchBox gives the field that is likeliest to take a subject, or nil.
func (m *markup) searchBox() (best *control) {
	bestRank := 0
	for _, c := range m.controls {
		name, rank := lowerWords(c.name()), 1
		switch {
		case !c.isText(), c.name() == "", otherName.MatchString(name),
			c.has("disabled"), c.has("readonly"), c.has("hidden"):
			continue
		case queryName.MatchString(name):
			rank = 3
		case searchWords.MatchString(c.label()):
			rank = 2
		}
		if rank > bestRank {
			best, bestRank = c, rank
		}
	}
	return best
}

// defaultButton is the one that Enter presses. It is blank if there is none.
func (m *markup) defaultButton() *control {
	for _, c := range m.controls {
		if c.kind == "submit" || c.kind == "image" {
			return c
		}
	}
	return &control{}
}

func (m *markup) hasControl(kind string) bool {
	return slices.ContainsFunc(m.controls, func(c *control) bool { return c.kind == kind })
}

func (c *control) isText() bool {
	return c.kind == "text" || c.kind == "search"
}

// label has the words by which a control explains itself.
func (c *control) label() string {
	shown := cmp.Or(c.text, c.attrs["value"])
	if c.isText() {
		shown = c.kind // its value may be the last visitor's query
	}
	return lowerWords(clip(shown), clip(c.name()),
		clip(c.attrs["placeholder"]), clip(c.attrs["aria-label"]), clip(c.attrs["title"]), clip(c.attrs["alt"]))
}
