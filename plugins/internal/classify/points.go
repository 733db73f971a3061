package classify

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/furrow/furrow/plugins/internal/topic"
	"github.com/furrow/furrow/plugins/sdk"
)

// A verdict's notes have a key, and then one of these for each term of the table of points.
const absent, present = '0', '1'

// PointTerms gives the terms of the topic's table of points that stand in a document. It reads the document only if the
// notes are not those that a Classifier of this table made on it. BenchmarkPointTerms shows what they save.
func (c *Classifier) PointTerms(doc sdk.Document, notes string) (terms []topic.Term) {
	if len(c.Points.Terms) == 0 {
		return nil
	}
	marks, fit := strings.CutPrefix(notes, c.notesKey(doc))
	if !fit || len(marks) != len(c.Points.Terms) {
		buffer := c.buffers.Get()
		defer c.buffers.Put(buffer)
		marks = c.markPointTerms(c.read(doc, buffer))
	}
	for i, term := range c.Points.Terms {
		if marks[i] == present {
			terms = append(terms, term)
		}
	}
	return terms
}

func (c *Classifier) markPointTerms(a *article) string {
	marks := bytes.Repeat([]byte{absent}, len(c.Points.Terms))
	for _, match := range append(c.points.FindAll(a.Headline), c.points.FindAll(a.Text)...) {
		marks[match.Term] = present
	}
	return string(marks)
}

// notesKey is a hash of all that the marks depend on.
func (c *Classifier) notesKey(doc sdk.Document) string {
	return fmt.Sprintf("%016x", hashOf(doc.Language, doc.Headline, doc.Summary, doc.Text)^c.pointsHash)
}

// pointsHashOf covers all of a topic that the marks depend on.
func pointsHashOf(t *topic.Topic) uint64 {
	parts := slices.Clone(t.Ignore)
	for _, term := range t.Points.Terms {
		parts = append(parts, term.Label())
	}
	return hashOf(parts...)
}

func hashOf(parts ...string) uint64 {
	hash := xxhash.New()
	for _, part := range parts {
		_, _ = hash.WriteString(part)
		_, _ = hash.WriteString("\x00")
	}
	return hash.Sum64()
}
