package tools

import (
	"context"
	"errors"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/plugin/pluginhost"
	"github.com/furrow/furrow/server/internal/plugin/pluginset"
)

// Classify runs a classifier over one text.
func (t Tools) Classify(ctx context.Context, req *furrowv1.ClassifyRequest) (*furrowv1.Verdict, error) {
	choice := &furrowv1.CrawlSettings{
		Topic: req.GetTopic(), TopicFile: req.GetTopicFile(), Keywords: req.GetKeywords(), Classifier: &req.Classifier,
		About: &req.About, Match: &req.Match, Also: &req.Also,
	}
	document := &furrowv1.Document{
		Url: req.GetUrl(), Headline: req.GetHeadline(), Text: req.GetText(), Language: req.GetLanguage(),
		Summary: req.GetSummary(), Authors: req.GetAuthors(), Section: req.GetSection(), Tags: req.GetTags(),
	}
	return t.classify(ctx, choice, &pluginv1.ClassifyRequest{Document: document, ProcessedText: req.GetProcessedText()})
}

func (t Tools) classify(
	ctx context.Context, choice *furrowv1.CrawlSettings, request *pluginv1.ClassifyRequest,
) (verdict *furrowv1.Verdict, err error) {
	err = t.call(ctx, pluginset.Classifier, choice, func(ctx context.Context, p *pluginhost.Process) error {
		reply, err := p.Classifier.Classify(ctx, request)
		verdict = reply.GetVerdict()
		return err
	})
	return verdict, err
}

// ProcessedTexts has a crawl's classifier take the stop words out of some texts.
// Where it gives nothing, the short words go instead.
func (t Tools) ProcessedTexts(ctx context.Context, crawl *furrowv1.CrawlSettings, texts []*furrowv1.Document) []string {
	choice := &furrowv1.CrawlSettings{
		Topic:      crawl.GetTopic(),
		TopicFile:  crawl.GetTopicFile(),
		Keywords:   crawl.GetKeywords(),
		About:      crawl.About,
		Classifier: crawl.Classifier,
	}
	processed := make([]string, len(texts))
	calls, serving := errgroup.WithContext(ctx)
	calls.SetLimit(2 * pluginhost.MaxBatch) // so that they share calls
	for i, text := range texts {
		calls.Go(func() (err error) {
			var verdict *furrowv1.Verdict
			if serving.Err() == nil {
				verdict, err = t.classify(ctx, choice, &pluginv1.ClassifyRequest{Document: text, ProcessedText: true})
			}
			if processed[i] = verdict.GetProcessedText(); processed[i] == "" {
				processed[i] = longWords(text.GetText())
			}
			if errors.Is(err, pluginhost.ErrPage) {
				return nil
			}
			return err
		})
	}
	_ = calls.Wait() // a failure only stops the calls
	return processed
}

func longWords(text string) string {
	words := strings.Fields(strings.ToLower(text))
	return strings.Join(slices.DeleteFunc(words, func(word string) bool { return len(word) < 6 }), " ")
}
