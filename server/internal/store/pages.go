package store

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"

	"google.golang.org/protobuf/proto"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// pageDetails holds the fields of a page that have no column.
func pageDetails(page *furrowv1.Page) *furrowv1.Article {
	return &furrowv1.Article{
		Summary:    page.GetSummary(),
		Thumbnail:  page.GetThumbnail(),
		Authors:    page.GetAuthors(),
		Language:   page.GetLanguage(),
		ModifiedAt: page.GetModifiedAt(),
		SiteName:   page.GetSiteName(),
		Section:    page.GetSection(),
		Tags:       page.GetTags(),
		Partial:    page.GetPartial(),
		Markdown:   page.GetMarkdown(),
		LineKinds:  page.GetLineKinds(),
		Images:     page.GetImages(),
		TextSource: page.GetTextSource(),
	}
}

// pageOf gives back the page from which an article was made.
func pageOf(a *furrowv1.Article) *furrowv1.Page {
	return &furrowv1.Page{
		Url:                a.GetUrl(),
		Kind:               furrowv1.PageKind_PAGE_KIND_ARTICLE,
		Headline:           a.GetHeadline(),
		Text:               a.GetText(),
		Summary:            a.GetSummary(),
		Thumbnail:          a.GetThumbnail(),
		Authors:            a.GetAuthors(),
		Language:           a.GetLanguage(),
		PublishedAt:        a.GetPublishedAt(),
		PublishedTimeKnown: a.GetPublishedTimeKnown(),
		ModifiedAt:         a.GetModifiedAt(),
		SiteName:           a.GetSiteName(),
		Section:            a.GetSection(),
		Tags:               a.GetTags(),
		Partial:            a.GetPartial(),
		Markdown:           a.GetMarkdown(),
		LineKinds:          a.GetLineKinds(),
		Images:             a.GetImages(),
		TextSource:         a.GetTextSource(),
	}
}

// SamePage reports whether two pages would be stored alike.
func SamePage(a, b *furrowv1.Page) bool {
	return a.GetHeadline() == b.GetHeadline() && a.GetText() == b.GetText() &&
		proto.Equal(pageDetails(a), pageDetails(b))
}

// addPage stores a page unless an identical page is stored already, for any crawl.
func (t *Tx) addPage(page *furrowv1.Page) (id int64) {
	details, err := proto.Marshal(pageDetails(page))
	t.err = cmp.Or(t.err, err)
	sum := sha256.New()
	url, headline := page.GetUrl(), page.GetHeadline()
	_, _ = fmt.Fprintf(sum, "%d %d %d %s%s%s", len(url), len(headline), len(details), url, headline, details)
	_, _ = io.WriteString(sum, page.GetText())
	digest := sum.Sum(nil)
	if t.find(`SELECT id FROM pages WHERE digest = ?`, []any{digest}, &id) {
		return id
	}
	return t.exec(`INSERT INTO pages (digest, url, headline, details, text) VALUES (?, ?, ?, ?, ?)`,
		digest, page.GetUrl(), page.GetHeadline(), append([]byte{}, details...), page.GetText())
}

// releasePage removes a page if no article has it any more, as its present version or an earlier one.
func (t *Tx) releasePage(id int64) {
	t.exec(`DELETE FROM pages WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM verdicts WHERE page_id = ?1)
		AND NOT EXISTS (SELECT 1 FROM events WHERE page_id = ?1)`, id)
}
