package output

import (
	"strings"
	"testing"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func TestDigestShowsThePagesTextAsText(t *testing.T) {
	digest := &furrowv1.Digest{StoryCount: 2, Sections: []*furrowv1.DigestSection{{Stories: []*furrowv1.DigestStory{{
		Article: &furrowv1.Article{
			Url: "http://a.test/x)<b>", Site: "a.test", Headline: "](x) <script>\n# *big*", Summary: "1. ![i](y)\x1b",
		},
		OtherSources: []*furrowv1.DigestSource{{Site: "b.test", Url: "http://b.test/", Headline: `"><script>`}}, OtherSourceCount: 3,
	}}}}}
	var markdown, html strings.Builder
	if WriteDigestMarkdown(&markdown, digest) != nil || WriteDigestHTML(&html, digest) != nil {
		t.Fatal("not written")
	}
	for _, want := range []string{
		"The best 1 of 2 stories", `### [\](x) \<script\> \# \*big\*](http://a.test/x%29%3Cb%3E)`, "\n1\\. !\\[i\\](y)\n",
		"Also: [b.test](http://b.test/) and 2 more",
	} {
		if !strings.Contains(markdown.String(), want) {
			t.Errorf("%s is missing from %s", want, &markdown)
		}
	}
	if page := html.String(); strings.Contains(page, "<script") || strings.Contains(page, "<b>") || !strings.Contains(page, "b.test</a> and 2 more") {
		t.Error(page)
	}
}
