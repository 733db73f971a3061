// Package pdf reads the text, title and date of a PDF, with Poppler's pdftotext.
package pdf

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"
)

const (
	program = "pdftotext"
	// maxTextBytes is about a thousand pages. A small file can decompress to far more.
	maxTextBytes = 2 << 20
)

// The ways in which reading fails.
var (
	ErrNoProgram = errors.New("reading PDFs needs Poppler's pdftotext on the PATH of whoever fetches: " +
		"install it with `apt install poppler-utils` or `brew install poppler`")
	ErrUnreadable = errors.New("unreadable PDF")
	ErrNoText     = errors.New("the PDF has no text, as when it is a scan")
)

// Document is what a PDF says.
type Document struct {
	Title, Author string
	// Created is zero if the file does not say.
	Created    time.Time
	Paragraphs []string
	// Partial is true if the text was cut at its limit.
	Partial bool
}

// Check returns ErrNoProgram unless PDFs can be read on this machine.
func Check() error {
	if _, err := exec.LookPath(program); err != nil {
		return ErrNoProgram
	}
	return nil
}

// Read gives up after a time.
func Read(ctx context.Context, file []byte, timeout time.Duration) (*Document, error) {
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	output, complaints := &headWriter{limit: maxTextBytes, full: cancel}, &headWriter{limit: 4 << 10}
	cmd := exec.CommandContext(limited, program, "-htmlmeta", "-enc", "UTF-8", "-eol", "unix", "-", "-")
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(file), output, complaints
	cmd.WaitDelay = time.Second
	err := cmd.Run()
	_, hasRun := errors.AsType[*exec.ExitError](err)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err == nil || output.isFull():
	case errors.Is(err, exec.ErrNotFound):
		return nil, ErrNoProgram
	case limited.Err() != nil:
		return nil, fmt.Errorf("%w: %s took longer than %v (timeout)", ErrUnreadable, program, timeout)
	case hasRun:
		first, _, _ := strings.Cut(complaints.text.String(), "\n")
		return nil, fmt.Errorf("%w: %.200s", ErrUnreadable, strings.ToValidUTF8(cmp.Or(first, err.Error()), ""))
	default:
		return nil, fmt.Errorf("run %s: %w", program, err)
	}
	doc := parse(strings.ToValidUTF8(output.text.String(), ""))
	doc.Partial = output.isFull()
	if !doc.hasText() {
		return nil, ErrNoText
	}
	return doc, nil
}

// headWriter keeps the beginning of what it is given, and then calls full if that is set.
type headWriter struct {
	text  strings.Builder
	limit int
	full  func()
}

func (w *headWriter) Write(p []byte) (int, error) {
	w.text.Write(p[:min(len(p), w.limit-w.text.Len())])
	if w.isFull() && w.full != nil {
		w.full()
	}
	return len(p), nil
}

func (w *headWriter) isFull() bool { return w.text.Len() >= w.limit }
