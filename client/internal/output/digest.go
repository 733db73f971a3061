package output

import (
	"cmp"
	_ "embed" // for the template
	"fmt"
	"html/template"
	"io"
	"regexp"
	"strings"

	"google.golang.org/protobuf/types/known/timestamppb"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// digestHTML keeps its styles inline and loads nothing, as mail programs require.
//
//go:embed digest.html
var digestHTML string

// WriteDigestHTML writes a digest as a page that can be the body of a mail.
func WriteDigestHTML(out io.Writer, digest *furrowv1.Digest) error {
	page, err := template.New("digest").Funcs(template.FuncMap{
		"period": periodOf, "heading": headingOf, "title": titleOf, "about": aboutStory, "unlisted": unlistedOf,
		"first": firstReportOf, "when": whenOf,
		"line": func(text string) string { return oneLine(Safe(text)) },
	}).Parse(digestHTML)
	if err != nil {
		return fmt.Errorf("read the digest's template: %w", err)
	}
	return page.Execute(out, digest)
}

// WriteDigestMarkdown writes a digest as Markdown.
func WriteDigestMarkdown(out io.Writer, digest *furrowv1.Digest) error {
	var text strings.Builder
	fmt.Fprintf(&text, "# Digest\n\n%s\n", periodOf(digest))
	for _, section := range digest.GetSections() {
		fmt.Fprintf(&text, "\n## %s\n", markdownText(headingOf(digest, section)))
		for _, story := range section.GetStories() {
			writeStory(&text, story)
		}
	}
	_, err := io.WriteString(out, text.String())
	return err
}

func writeStory(text *strings.Builder, story *furrowv1.DigestStory) {
	link := func(source *furrowv1.DigestSource) string {
		return markdownLink(source.GetName(), source.GetUrl()) + whenOf(source)
	}
	fmt.Fprintf(text, "\n### %s\n", markdownLink(titleOf(story.GetArticle()), story.GetArticle().GetUrl()))
	fmt.Fprintf(text, "\n%s\n", markdownText(aboutStory(story)))
	if story.GetSummary() != "" {
		fmt.Fprintf(text, "\n%s\n", markdownText(story.GetSummary()))
	}
	if first := firstReportOf(story); first != nil {
		fmt.Fprintf(text, "\nFirst report: %s\n", link(first))
	}
	var others []string
	for _, other := range story.GetOtherSources() {
		others = append(others, link(other))
	}
	if len(others) > 0 {
		fmt.Fprintf(text, "\nAlso: %s%s\n", strings.Join(others, ", "), unlistedOf(story))
	}
}

func periodOf(digest *furrowv1.Digest) string {
	const layout = "2 Jan 2006 15:04 MST"
	listed := 0
	for _, section := range digest.GetSections() {
		listed += len(section.GetStories())
	}
	var stories string
	switch all := int(digest.GetStoryCount()); {
	case all == 0:
		stories = "No stories"
	case digest.GetOffset() > 0 && listed > 0:
		stories = fmt.Sprintf("Stories %d to %d of %d", digest.GetOffset()+1, int(digest.GetOffset())+listed, all)
	case all == 1:
		stories = "1 story"
	case listed < all:
		stories = fmt.Sprintf("The best %d of %d stories", listed, all)
	default:
		stories = fmt.Sprintf("%d stories", all)
	}
	since, until := digest.GetSince().AsTime().Local(), digest.GetUntil().AsTime().Local()
	return fmt.Sprintf("%s from %s to %s.", stories, since.Format(layout), until.Format(layout))
}

func headingOf(digest *furrowv1.Digest, section *furrowv1.DigestSection) string {
	if len(digest.GetSections()) == 1 {
		return cmp.Or(section.GetCategory(), "Stories")
	}
	return cmp.Or(section.GetCategory(), "Other stories")
}

func titleOf(a *furrowv1.Article) string {
	return cmp.Or(a.GetHeadline(), a.GetUrl())
}

// aboutStory says whose the lead article is, and how many outlets have the story.
func aboutStory(story *furrowv1.DigestStory) string {
	lead, outlets := story.GetArticle(), ""
	if story.GetOutlets() > 1 {
		outlets = Count(int64(story.GetOutlets()), "outlet")
	}
	published := publishedText(lead.GetPublishedAt(), lead.GetPublishedTimeKnown())
	return facts(cmp.Or(lead.GetSiteName(), lead.GetSite()), published, outlets)
}

// firstReportOf is nil for a story of one article, where it would only repeat the heading.
func firstReportOf(story *furrowv1.DigestStory) *furrowv1.DigestSource {
	if story.GetOtherSourceCount() == 0 && story.GetFirstReport().GetUrl() == story.GetArticle().GetUrl() {
		return nil
	}
	return story.GetFirstReport()
}

// whenOf is what follows a source's name.
func whenOf(source *furrowv1.DigestSource) string {
	about := publishedText(source.GetPublishedAt(), source.GetPublishedTimeKnown())
	if source.GetCopy() {
		about = facts(about, "copy")
	}
	if about == "" {
		return ""
	}
	return " (" + about + ")"
}

func publishedText(at *timestamppb.Timestamp, timeKnown bool) string {
	if at == nil || !timeKnown {
		return day(at)
	}
	return at.AsTime().Local().Format("2 Jan 2006 15:04")
}

func unlistedOf(story *furrowv1.DigestStory) string {
	if more := int(story.GetOtherSourceCount()) - len(story.GetOtherSources()); more > 0 {
		return fmt.Sprintf(" and %d more", more)
	}
	return ""
}

var (
	// markup is what has a meaning anywhere in a line of Markdown, and at its start.
	markup     = regexp.MustCompile("[\\\\`*_\\[\\]<>&~|#]|^[-+=]")
	listNumber = regexp.MustCompile(`^(\d+)([.)] )`)
)

// markdownText makes one line that shows as the text itself.
func markdownText(text string) string {
	return listNumber.ReplaceAllString(markup.ReplaceAllString(oneLine(Safe(text)), `\$0`), `$1\$2`)
}

func markdownLink(text, url string) string {
	escape := strings.NewReplacer("(", "%28", ")", "%29", " ", "%20", "<", "%3C", ">", "%3E", `\`, "%5C", "`", "%60")
	return "[" + markdownText(text) + "](" + escape.Replace(oneLine(Safe(url))) + ")"
}
