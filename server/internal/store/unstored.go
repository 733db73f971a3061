package store

import furrowv1 "github.com/furrow/furrow/proto/furrow/v1"

// Unstored gives an article as a reader would get it, but for the fields that only a crawl can fill.
func (j *Article) Unstored() *furrowv1.Article {
	a, verdict := pageDetails(j.Page), j.Verdict
	a.Url, a.Site, a.Headline, a.Text = j.Page.GetUrl(), j.Story.Site, j.Page.GetHeadline(), j.Page.GetText()
	a.PublishedAt, a.PublishedTimeKnown = timestamp(j.Story.Published), j.Page.GetPublishedTimeKnown()
	a.FirstSeenAt, a.Plugins = timestamp(j.SeenAt), j.Plugins
	a.Category, a.Relevance, a.ProcessedText = verdict.GetCategory(), verdict.GetRelevance(), verdict.GetProcessedText()
	a.MatchedTerms, a.MatchedSentences = verdict.GetMatchedTerms(), verdict.GetMatchedSentences()
	return a
}
