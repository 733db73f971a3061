package harvest

import (
	"strings"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/page/job"
)

// linkText joins the words of the first links in a page's content.
func linkText(links []job.Link) string {
	const maxBytes = 4 << 10
	var text strings.Builder
	for _, link := range links {
		if link.GetPlace() == furrowv1.LinkPlace_LINK_PLACE_CONTENT && text.Len() < maxBytes {
			text.WriteString("\n" + link.GetAnchor() + " " + link.GetContext())
		}
	}
	return text.String()
}
