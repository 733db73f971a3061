package render

import (
	"context"
	"sync"
)

const defaultTabs = 4

// Config holds the operator's settings.
type Config struct {
	// Path is the browser's program. If it is empty, an installed one is looked for.
	Path string
	// Tabs is how many pages are rendered at once. It is 4 if zero.
	Tabs int
}

// Browser renders pages in one Chromium, which it starts when first needed and again after a crash.
type Browser struct {
	path string
	tabs chan struct{}

	mu      sync.Mutex
	process *process
	closed  bool
}

// New returns a Browser, and starts nothing.
func New(config Config) *Browser {
	if config.Tabs <= 0 {
		config.Tabs = defaultTabs
	}
	return &Browser{path: config.Path, tabs: make(chan struct{}, config.Tabs)}
}

func (b *Browser) running(ctx context.Context) (*process, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.closed {
		return nil, ErrClosed
	}
	if b.process != nil && b.process.ctx.Err() == nil {
		return b.process, nil
	}
	b.stop()
	path, err := Find(b.path)
	if err == nil {
		b.process, err = start(ctx, path)
	}
	return b.process, err
}

// Check says whether there is a program to render with.
func (b *Browser) Check() error {
	_, err := Find(b.path)
	return err
}

// Close ends the browser and removes its profile.
func (b *Browser) Close() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.closed = true
	b.stop()
}

func (b *Browser) stop() {
	if b.process != nil {
		b.process.stop()
		b.process = nil
	}
}
