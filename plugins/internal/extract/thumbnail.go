package extract

import (
	"slices"

	"github.com/furrow/furrow/plugins/sdk"
)

// thumbnail is the picture that the page offers for sharing, or else the first one of the story.
func (p *page) thumbnail(images []sdk.Image) string {
	m := p.meta
	publisher, _ := m.article["publisher"].(object)
	logos := m.values(publisher, "logo", "url")
	for _, offered := range []string{
		m.tag("og:image", "og:image:url", "og:image:secure_url"),
		m.value(m.article, "image", "url"),
		m.tag("twitter:image", "twitter:image:src"),
	} {
		if url := p.absolute(offered); url != "" && !isFurniture(url) && !slices.Contains(logos, offered) {
			return url
		}
	}
	if len(images) > 0 {
		return images[0].URL
	}
	for _, tag := range p.imageTags(p.nearStory()) {
		if url := p.pictureURL(tag, false); url != "" && !p.isDecoration(tag.element) {
			return url
		}
	}
	return ""
}
