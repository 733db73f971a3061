package client

import (
	"errors"
	"io"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"pgregory.net/rapid"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// messagesOf makes an article of each size, or a progress mark for 0, and a function that receives them.
func messagesOf(sizes ...int) (all batch, receive func() (*furrowv1.StreamArticlesResponse, error)) {
	for _, size := range sizes {
		message := &furrowv1.StreamArticlesResponse{}
		if size > 0 {
			message.Article = &furrowv1.Article{Text: strings.Repeat("x", size)}
		}
		all = append(all, message)
	}
	left := all
	return all, func() (next *furrowv1.StreamArticlesResponse, _ error) {
		if len(left) == 0 {
			return nil, io.EOF
		}
		next, left = left[0], left[1:]
		return next, nil
	}
}

func TestABusyReadersBatchesAreFullOrEndAtAMark(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, receive := messagesOf(1, 1, 1, 1, 0, 1, maxBatchBytes, 1)
		var lengths []int
		batches := gather(t.Context(), receive, 3)
		synctest.Wait()
		for messages := range batches {
			lengths = append(lengths, len(messages))
			synctest.Wait()
		}
		if !slices.Equal(lengths, []int{3, 2, 1, 1, 1, 0}) { // the last comes with the error
			t.Errorf("got batches of %v", lengths)
		}
	})
}

func TestBatchesHoldEachMessageOnceAndInOrderAtAnyPace(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want, receive := messagesOf(rapid.SliceOf(rapid.SampledFrom([]int{1, 1, 0, maxBatchBytes / 3})).Draw(t, "sizes")...)
		limit := rapid.IntRange(1, 5).Draw(t, "limit")
		var got batch
		var end error
		for messages, err := range gather(t.Context(), receive, limit) {
			mark := slices.IndexFunc(messages, func(m *furrowv1.StreamArticlesResponse) bool { return m.GetArticle() == nil })
			if len(messages) > limit || mark >= 0 && mark != len(messages)-1 {
				t.Fatalf("a batch of %d has a mark at %d", len(messages), mark)
			}
			got, end = append(got, messages...), err
			runtime.Gosched()
		}
		if !slices.Equal(got, want) || !errors.Is(end, io.EOF) {
			t.Fatalf("got %d of %d messages, and then %v", len(got), len(want), end)
		}
	})
}
