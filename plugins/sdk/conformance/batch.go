package conformance

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"

	"google.golang.org/protobuf/proto"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
)

// takesBatches is met by any plugin that offers none.
func takesBatches(check func(ctx context.Context, s *subject, texts []string) error) rule {
	return rule{"answers a batch page by page, if it takes batches", func(ctx context.Context, s *subject) error {
		if !s.described.GetBatches() {
			return nil
		}
		const other = "The orchestra played to a full hall on the last night of the festival. "
		texts := []string{strings.Repeat(sentence, 8), strings.Repeat(other, 6), other + strings.Repeat(sentence, 3)}
		return check(ctx, s, texts)
	}}
}

// newPages makes the file that an extractor's documents are shared in.
func newPages() (*os.File, error) {
	file, err := os.CreateTemp("", "furrow-pages")
	if err != nil {
		return nil, err
	}
	return file, cmp.Or(os.Remove(file.Name()), file.Truncate(pluginv1.PagesBytes))
}

// extractsBatches sends the documents in the shared file, and then in the request.
func extractsBatches(ctx context.Context, s *subject, texts []string) error {
	if err := extractsBatch(ctx, s, texts, true); err != nil {
		return fmt.Errorf("with the documents in %s, which is overwritten after the call: %w", pluginv1.PagesEnv, err)
	}
	return extractsBatch(ctx, s, texts, false)
}

func extractsBatch(ctx context.Context, s *subject, texts []string, shares bool) error {
	batch := &pluginv1.ExtractBatchRequest{}
	var shared []byte
	for _, text := range texts {
		request := extractRequest(text)
		if shares {
			batch.SharedSizes = append(batch.SharedSizes, uint32(len(request.GetHtml())))
			shared, request.Html = append(shared, request.GetHtml()...), nil
		}
		batch.Requests = append(batch.Requests, request)
	}
	if _, err := s.pages.WriteAt(shared, 0); err != nil {
		return err
	}
	reply, err := pluginv1.NewExtractorServiceClient(s.conn).ExtractBatch(ctx, batch)
	if err != nil {
		return err
	}
	if _, err := s.pages.WriteAt(make([]byte, len(shared)), 0); err != nil {
		return err
	}
	return areAsAlone(ctx, s, extract, texts, reply.GetResponses())
}

func classifiesBatch(ctx context.Context, s *subject, texts []string) error {
	batch := &pluginv1.ClassifyBatchRequest{}
	for _, text := range texts {
		batch.Requests = append(batch.Requests, &pluginv1.ClassifyRequest{Document: document(text)})
	}
	reply, err := pluginv1.NewClassifierServiceClient(s.conn).ClassifyBatch(ctx, batch)
	if err != nil {
		return err
	}
	return areAsAlone(ctx, s, classify, texts, reply.GetResponses())
}

// areAsAlone compares the answers of a batch with those that the pages get one by one.
func areAsAlone[T proto.Message](ctx context.Context, s *subject, send ask, texts []string, answers []T) error {
	if len(answers) != len(texts) {
		return wrongCount(len(answers), len(texts))
	}
	for i, text := range texts {
		alone, err := send(ctx, s, text)
		if err != nil {
			return err
		}
		if !proto.Equal(answers[i], alone) {
			return fmt.Errorf("page %d got %.300v in the batch, and %.300v alone", i+1, answers[i], alone)
		}
	}
	return nil
}

// scoresBatch tells the answers apart by their numbers of priorities, since a scorer's own change as it learns.
func scoresBatch(ctx context.Context, s *subject, texts []string) error {
	batch := &pluginv1.ScoreBatchRequest{}
	for i, text := range texts {
		request := scoreRequest(text)
		request.Candidates = request.GetCandidates()[:i]
		batch.Requests = append(batch.Requests, request)
	}
	reply, err := pluginv1.NewScorerServiceClient(s.conn).ScoreBatch(ctx, batch)
	if err == nil && len(reply.GetResponses()) != len(texts) {
		return wrongCount(len(reply.GetResponses()), len(texts))
	}
	for i, answer := range reply.GetResponses() {
		err = cmp.Or(err, checkPriorities(batch.GetRequests()[i], answer))
	}
	return err
}

func wrongCount(answers, pages int) error {
	return fmt.Errorf("it gives %d answers for %d pages", answers, pages)
}
