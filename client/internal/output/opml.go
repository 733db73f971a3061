package output

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"iter"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

type outline struct {
	Text string `xml:"text,attr"`
	Type string `xml:"type,attr"`
	Feed string `xml:"xmlUrl,attr,omitempty"`
	Site string `xml:"htmlUrl,attr,omitempty"`
	Link string `xml:"url,attr,omitempty"`
}

// WriteOPML writes the watched sources: each by its feeds, or by its best page if it has none.
func WriteOPML(out io.Writer, title string, sources iter.Seq2[*furrowv1.Source, error]) error {
	document := struct {
		XMLName  xml.Name  `xml:"opml"`
		Version  string    `xml:"version,attr"`
		Title    string    `xml:"head>title"`
		Outlines []outline `xml:"body>outline"`
	}{Version: "2.0", Title: Safe(title)}
	for source, err := range sources {
		if err != nil {
			return err
		}
		document.Outlines = append(document.Outlines, outlinesOf(source)...)
	}
	text, err := xml.MarshalIndent(document, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(out, "%s%s\n", xml.Header, text)
	}
	return err
}

func outlinesOf(source *furrowv1.Source) (outlines []outline) {
	switch source.GetStatus() {
	case furrowv1.SourceStatus_SOURCE_STATUS_CANDIDATE, furrowv1.SourceStatus_SOURCE_STATUS_DROPPED, furrowv1.SourceStatus_SOURCE_STATUS_BLOCKED:
		return nil
	}
	best := ""
	for _, page := range source.GetWatchedPages() {
		best = cmp.Or(best, page.GetUrl())
		if page.GetFeed() {
			outlines = append(outlines, outline{Text: Safe(cmp.Or(page.GetTitle(), source.GetSite())), Type: "rss", Feed: page.GetUrl(), Site: source.GetUrl()})
		}
	}
	if len(outlines) == 0 {
		return []outline{{Text: source.GetSite(), Type: "link", Link: cmp.Or(best, source.GetUrl())}}
	}
	return outlines
}
