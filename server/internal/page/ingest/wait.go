package ingest

import (
	"strings"

	"google.golang.org/protobuf/proto"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// sureOnTopic is the relevance from which a classifier is sure.
const sureOnTopic = 0.8

// IsDoubtful is true of a verdict of on topic that a better model might well reverse.
func IsDoubtful(verdict *furrowv1.Verdict) bool {
	return verdict.GetRelevant() && verdict.GetRelevance() < sureOnTopic
}

// mustWait is true of a new article that is stored as rejected for now. Its links count as those of a hit.
func (b *builder) mustWait(verdict *furrowv1.Verdict) bool {
	return b.doubtfulWait && IsDoubtful(verdict)
}

func asWaiting(verdict *furrowv1.Verdict) *furrowv1.Verdict {
	waiting := proto.CloneOf(verdict)
	waiting.Relevant, waiting.Category = false, ""
	const why = "too doubtful to send before the topic was learnt; "
	waiting.Explanation = strings.TrimSuffix(why+verdict.GetExplanation(), "; ")
	return waiting
}
