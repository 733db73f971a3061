package harvest

import (
	"bytes"

	"github.com/PuerkitoBio/goquery"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

const (
	// A locked post says no more than maxLockedText of itself, and its page is no larger than maxLockedBytes.
	maxLockedText  = 400
	maxLockedBytes = 1 << 20
)

// isLocked is true of a post behind a password of its own. A form that also asks for a name is a
// login, which stands on many pages that are open to all.
func isLocked(page *furrowv1.Page, document []byte) bool {
	mayBe := page.GetKind() != furrowv1.PageKind_PAGE_KIND_LISTING && len(page.GetText()) <= maxLockedText
	if !mayBe || len(document) > maxLockedBytes || !bytes.Contains(document, []byte("password")) {
		return false
	}
	parsed, err := goquery.NewDocumentFromReader(bytes.NewReader(document))
	if err != nil {
		return false
	}
	const names = `input:not([type]), input[type=text], input[type=email], input[type=tel]`
	return parsed.Find(`form:has(input[type=password]):not(:has(`+names+`))`).Length() > 0
}
