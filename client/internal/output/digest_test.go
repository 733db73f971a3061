package output

import (
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func TestDigestShowsThePagesTextAsText(t *testing.T) {
	digest := &furrowv1.Digest{StoryCount: 2, Sections: []*furrowv1.DigestSection{{Stories: []*furrowv1.DigestStory{{
		Article: &furrowv1.Article{
			Url: "http://a.test/x)<b>", Site: "a.test", Headline: "](x) <script>\n# *big*",
		},
		Summary: "1. ![i](y)\x1b", Outlets: 2,
		FirstReport:  &furrowv1.DigestSource{Name: "<b>Post", Url: "http://c.test/", PublishedAt: timestamppb.New(time.Unix(0, 0))},
		OtherSources: []*furrowv1.DigestSource{{Name: "b.test", Copy: true, Url: "http://b.test/", Headline: `"><script>`}}, OtherSourceCount: 3,
	}}}}}
	var markdown, html strings.Builder
	if WriteDigestMarkdown(&markdown, digest) != nil || WriteDigestHTML(&html, digest) != nil {
		t.Fatal("not written")
	}
	for _, want := range []string{
		"The best 1 of 2 stories", `### [\](x) \<script\> \# \*big\*](http://a.test/x%29%3Cb%3E)`, "\n1\\. !\\[i\\](y)\n",
		"Also: [b.test](http://b.test/) (copy) and 2 more", "a.test · 2 outlets", `First report: [\<b\>Post](http://c.test/) (1 Jan 1970)`,
	} {
		if !strings.Contains(markdown.String(), want) {
			t.Errorf("%s is missing from %s", want, &markdown)
		}
	}
	if page := html.String(); strings.Contains(page, "<script") || strings.Contains(page, "<b>") || !strings.Contains(page, "b.test</a> (copy) and 2 more") {
		t.Error(page)
	}
}
