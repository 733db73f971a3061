package extract

import (
	"bytes"
	"context"
	"fmt"

	"github.com/furrow/furrow/plugins/internal/htmltree"
	"github.com/furrow/furrow/plugins/sdk"
)

const (
	// maxBlocks bounds the lines of text, since one node of preformatted text may hold any number.
	maxBlocks = 100_000
	// A page with more bytes or tags than these is large. Few real pages are.
	largeBytes = 2 << 20
	largeTags  = 30_000
)

// checkTree refuses a page whose tree is past the limit, and so incomplete.
func checkTree(arena *htmltree.Arena) error {
	if arena.IsFull() {
		return tooMany(htmltree.MaxNodes, "elements, attributes and pieces of text")
	}
	return nil
}

func (o *outline) checkSize() error {
	if len(o.blocks) > maxBlocks {
		return tooMany(maxBlocks, "lines of text")
	}
	return nil
}

func tooMany(limit int, what string) error {
	return fmt.Errorf("%w: it has over %d %s", sdk.ErrPageTooLarge, limit, what)
}

func isLarge(document []byte) bool {
	return len(document) > largeBytes || bytes.Count(document, []byte("<")) > largeTags
}

// awaitTurn lets large pages be read one at a time, so that their memory does not add up. Others never wait.
func (e *Extractor) awaitTurn(ctx context.Context, document []byte) (done func(), err error) {
	if !isLarge(document) {
		return func() {}, nil
	}
	select {
	case e.large <- struct{}{}:
		return func() { <-e.large }, nil
	case <-ctx.Done():
		return nil, fmt.Errorf("waiting for another large page: %w", ctx.Err())
	}
}
