package mcpcmd

import (
	"cmp"
	"strings"
	"time"
	"unicode/utf8"

	"google.golang.org/protobuf/types/known/timestamppb"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// An agent pays for every byte of a reply, and a page can put any amount of text into any field.
const (
	defaultItems = 10
	maxItems     = 50
	maxLineBytes = 400
	maxTextBytes = 6000
)

// citation names an article.
type citation struct {
	ID        string `json:"id,omitempty"`
	URL       string `json:"url"`
	Headline  string `json:"headline"`
	Published string `json:"published,omitempty"`
}

func cite(a *furrowv1.Article) citation {
	published := day(a.GetPublishedAt())
	if a.GetPublishedTimeKnown() {
		published = moment(a.GetPublishedAt())
	}
	return citation{ID: a.GetId(), URL: a.GetUrl(), Headline: clip(a.GetHeadline()), Published: published}
}

func day(t *timestamppb.Timestamp) string {
	date, _, _ := strings.Cut(moment(t), "T")
	return date
}

func moment(t *timestamppb.Timestamp) string {
	if t == nil {
		return ""
	}
	return t.AsTime().Format(time.RFC3339)
}

// items is how many to list, of those that were asked for.
func items(limit uint) int32 {
	return int32(min(cmp.Or(limit, defaultItems), maxItems))
}

func clip(line string) string {
	if len(line) <= maxLineBytes {
		return line
	}
	return strings.TrimSpace(opening(line, maxLineBytes)) + "…"
}

// opening is up to size bytes of a text. It ends with a whole word, unless that would lose half of it.
func opening(text string, size int) string {
	if len(text) <= size {
		return text
	}
	if space := strings.LastIndexAny(text[:size], " \n"); space >= size/2 {
		return text[:space+1]
	}
	return text[:characterStart(text, size)]
}

func characterStart(text string, offset int) int {
	for offset > 0 && !utf8.RuneStart(text[offset]) {
		offset--
	}
	return offset
}
