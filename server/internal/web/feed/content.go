package feed

import (
	"encoding/xml"
	"html"
	"regexp"
	"strings"
)

// contentReader turns the tokens inside an entry's content element into HTML.
type contentReader struct {
	element xml.Name
	// isText and isXHTML say how the content is written. If neither is set, it is escaped HTML.
	isText, isXHTML bool
	out             strings.Builder
}

// newContentReader returns nil unless the element holds an entry's full text.
func newContentReader(element xml.StartElement, inAtom bool) *contentReader {
	name := element.Name
	if name.Local != "encoded" && name.Local != "content" || isMedia(name) || name.Space == "excerpt" {
		return nil
	}
	kind, mode := strings.ToLower(attribute(element, "type")), attribute(element, "mode")
	c := &contentReader{element: name}
	switch {
	case mode == "base64" || attribute(element, "src") != "":
		return nil
	case strings.Contains(kind, "xhtml"):
		c.isXHTML = mode != "escaped"
	case strings.Contains(kind, "html"):
	case kind == "":
		c.isText = inAtom && name.Local == "content"
	case strings.HasPrefix(kind, "text"):
		c.isText = true
	default:
		return nil
	}
	return c
}

func (c *contentReader) add(token xml.Token) {
	switch t := token.(type) {
	case xml.StartElement:
		if c.isText { // markup, whatever the type says
			text := c.html()
			c.out.Reset()
			c.out.WriteString(text)
			c.isText, c.isXHTML = false, true
		}
		c.out.WriteString("<" + t.Name.Local)
		for _, attr := range t.Attr {
			if attr.Name.Space == "" && attr.Name.Local != "xmlns" {
				c.out.WriteString(" " + attr.Name.Local + `="` + html.EscapeString(attr.Value) + `"`)
			}
		}
		c.out.WriteString(">")
	case xml.EndElement:
		// HTML ignores the end tags of void elements, but reads </br> as a second line break.
		if t.Name.Local != "br" {
			c.out.WriteString("</" + t.Name.Local + ">")
		}
	case xml.CharData:
		if c.isXHTML {
			c.out.WriteString(html.EscapeString(string(t)))
		} else {
			c.out.Write(t)
		}
	}
}

func (c *contentReader) html() string {
	if c.isText {
		return textAsHTML(c.out.String())
	}
	return strings.TrimSpace(c.out.String())
}

var blankLine = regexp.MustCompile(`\n\s*\n`)

// textAsHTML escapes plain text, and keeps the paragraphs that blank lines part.
func textAsHTML(text string) string {
	text = strings.TrimSpace(text)
	if text == "" {
		return ""
	}
	return "<p>" + blankLine.ReplaceAllString(html.EscapeString(text), "</p><p>") + "</p>"
}

// asHTML takes a description, which feeds write as HTML or as lines of plain text without saying which.
func asHTML(description string) string {
	if tag.MatchString(description) {
		return description
	}
	return textAsHTML(strings.ReplaceAll(html.UnescapeString(description), "\n", "\n\n"))
}
