package harvest

import (
	"regexp"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

// ampReach is how far into a document its html element is looked for.
const ampReach = 1 << 10

var (
	ampElement  = regexp.MustCompile(`(?i)<html[^>]*\s(?:amp|⚡)[\s=>]`)
	variantWord = regexp.MustCompile(`(?i)(?:^|[^a-z])(?:amp|print|druck|imprim|stampa)`)
)

// copiedURL gives the canonical URL of an AMP or print copy, and the zero URL for any other page.
// Other claims are not worth a request, since templates often get them wrong.
func copiedURL(pageURL weburl.URL, page *furrowv1.Page, document []byte) weburl.URL {
	canonical, err := pageURL.Resolve(page.GetCanonicalUrl())
	if err != nil || canonical.Normalize() == pageURL.Normalize() || canonical.IsFrontPage() {
		return weburl.URL{}
	}
	marks := func(u weburl.URL) int { return len(variantWord.FindAllString(u.String(), -1)) }
	if marks(pageURL) > marks(canonical) || ampElement.Match(document[:min(len(document), ampReach)]) {
		return canonical.Normalize()
	}
	return weburl.URL{}
}
