package extract

import (
	"bytes"
	"context"
	"fmt"
	"runtime"
	"unsafe"

	"github.com/furrow/furrow/plugins/internal/extract/hint"
	"github.com/furrow/furrow/plugins/internal/extract/outline"
	"github.com/furrow/furrow/plugins/internal/htmltree"
	"github.com/furrow/furrow/plugins/internal/topic"
	"github.com/furrow/furrow/plugins/sdk"
)

// A page with more bytes or tags than these is large. Few real pages are.
const (
	largeBytes = 2 << 20
	largeTags  = 30_000
)

// Extractor implements sdk.Extractor.
type Extractor struct {
	selectors selectorsBySite
	// memories holds those that are not in use. A sync.Pool would lose them to the collector.
	memories chan *outline.Memory
	// large is full while a large page is read.
	large chan struct{}
}

// New returns an Extractor that uses the topic's selectors.
func New(t *topic.Topic) *Extractor {
	return &Extractor{
		selectors: compileSelectors(t.Selectors),
		memories:  make(chan *outline.Memory, 2*runtime.GOMAXPROCS(0)),
		large:     make(chan struct{}, 1),
	}
}

// Extract implements sdk.Extractor.
func (e *Extractor) Extract(ctx context.Context, source sdk.Source) (sdk.Page, error) {
	done, err := e.awaitTurn(ctx, source.HTML)
	if err != nil {
		return sdk.Page{}, err
	}
	defer done()
	var m *outline.Memory
	select {
	case m = <-e.memories:
	default:
		m = outline.NewMemory()
		m.Hints = &hint.Cache{}
	}
	document := unsafe.String(unsafe.SliceData(source.HTML), len(source.HTML)) // nothing writes to it
	out, err := extract(htmltree.Parse(document, &m.Arena), source, e.selectors, m)
	if m.Reset() {
		select {
		case e.memories <- m:
		default:
		}
	}
	return out, err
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

// checkSize refuses a page that is past a limit, since its tree or its outline is then incomplete.
func checkSize(arena *htmltree.Arena, doc *outline.Outline) error {
	const tooMany = "%w: it has over %d %s"
	switch {
	case arena.IsFull():
		return fmt.Errorf(tooMany, sdk.ErrPageTooLarge, htmltree.MaxNodes, "elements, attributes and pieces of text")
	case doc != nil && len(doc.Blocks) > outline.MaxBlocks:
		return fmt.Errorf(tooMany, sdk.ErrPageTooLarge, outline.MaxBlocks, "lines of text")
	}
	return nil
}
