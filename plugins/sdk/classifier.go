package sdk

import (
	"context"
	"strings"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// Classifier judges texts against a topic. It is called concurrently, and
// gives the same answer for the same input.
type Classifier interface {
	Classify(ctx context.Context, doc Document, opts ClassifyOptions) (Verdict, error)
}

// Document is a text to judge. Any field may be empty.
type Document struct {
	URL      string
	Headline string
	Text     string
	// Language is an ISO 639 code such as "en".
	Language string
	// Summary is the standfirst, which may repeat a passage of the text.
	Summary string
	// Authors and Tags have one to a line, so that a Document can be compared and be the key of a map.
	Authors, Tags string
	Section       string
}

// ClassifyOptions hold what varies from call to call.
type ClassifyOptions struct {
	// ProcessedText and Notes ask for those parts of the Verdict.
	ProcessedText, Notes bool
}

// Verdict is a classifier's judgement of one document.
type Verdict struct {
	Relevant bool
	// Relevance runs from 0 to 1.
	Relevance float64
	Category  string
	// MatchedTerms come the weightiest first.
	MatchedTerms []string
	// MatchedSentences are up to five that show the topic best.
	MatchedSentences []string
	// ProcessedText is the text in lower-case letters without stop words.
	ProcessedText string
	// Explanation names the words or the rule that decided it, in a line for people.
	Explanation string
	// Notes may hold anything that spares the scorer reading the text again. They become Article.Notes.
	Notes string
}

type classifierServer struct {
	pluginv1.UnimplementedClassifierServiceServer
	*configured[Classifier]
	models *modelCache
}

func (s classifierServer) Classify(
	ctx context.Context, req *pluginv1.ClassifyRequest,
) (*pluginv1.ClassifyResponse, error) {
	classifier, err := s.get()
	if err != nil {
		return nil, err
	}
	classifier, err = s.models.classifierFor(classifier, req.GetRevision().GetModel())
	if classifier == nil {
		return &pluginv1.ClassifyResponse{NeedsModel: true}, refusal(err)
	}
	opts := ClassifyOptions{ProcessedText: req.GetProcessedText(), Notes: req.GetNotes()}
	verdict, err := classifier.Classify(ctx, document(req.GetDocument()), opts)
	if err != nil {
		return nil, refusal(err)
	}
	return &pluginv1.ClassifyResponse{Notes: valid(verdict.Notes), Verdict: &furrowv1.Verdict{
		Relevant:         verdict.Relevant,
		Relevance:        verdict.Relevance,
		Category:         valid(verdict.Category),
		MatchedTerms:     allValid(verdict.MatchedTerms),
		MatchedSentences: allValid(verdict.MatchedSentences),
		ProcessedText:    valid(verdict.ProcessedText),
		Explanation:      valid(verdict.Explanation),
	}}, nil
}

func document(doc *furrowv1.Document) Document {
	return Document{
		URL: doc.GetUrl(), Headline: doc.GetHeadline(), Text: doc.GetText(), Language: doc.GetLanguage(),
		Summary: doc.GetSummary(), Section: doc.GetSection(),
		Authors: strings.Join(doc.GetAuthors(), "\n"), Tags: strings.Join(doc.GetTags(), "\n"),
	}
}
