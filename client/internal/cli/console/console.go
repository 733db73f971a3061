// Package console is what a command shows: results on standard output or in a file, and all else on standard error.
package console

import (
	"fmt"
	"io"
	"iter"
	"os"

	"golang.org/x/term"
	"google.golang.org/protobuf/proto"

	"github.com/furrow/furrow/client/internal/output"
)

// Console holds a command's two streams.
type Console struct {
	Stdout, Stderr io.Writer
	// Format is empty unless the user has chosen one.
	Format output.Format
}

// Say writes one line to standard error.
func (c *Console) Say(format string, args ...any) {
	_, _ = fmt.Fprintln(c.Stderr, output.Safe(fmt.Sprintf(format, args...)))
}

// Notify passes on what plugins have to tell the user.
func (c *Console) Notify(notices []string) {
	for _, notice := range notices {
		c.Say("note: %s", notice)
	}
}

// OutputFormat is the chosen one, or else the one that suits standard output.
func (c *Console) OutputFormat() output.Format {
	switch {
	case c.Format != "":
		return c.Format
	case IsTerminal(os.Stdout):
		return output.Text
	default:
		return output.JSONL
	}
}

// Writer writes results of the example's type.
func (c *Console) Writer(example proto.Message) *output.Writer {
	return output.NewWriter(c.Stdout, c.OutputFormat(), example)
}

// Show writes a call's result, unless the call has failed.
func (c *Console) Show(result proto.Message, err error) error {
	if err != nil {
		return err
	}
	w := c.Writer(result)
	if err := w.Write(result); err != nil {
		return err
	}
	return w.Close()
}

// ShowAll writes a call's results, unless the call has failed.
func ShowAll[T proto.Message](c *Console, results []T, err error) error {
	var example T
	w := c.Writer(example)
	for i := 0; i < len(results) && err == nil; i++ {
		err = w.Write(results[i])
	}
	if err != nil {
		return err
	}
	return w.Close()
}

// ShowSome writes up to limit results, or all for zero. If there are none, a person is told so.
func ShowSome[T proto.Message](c *Console, results iter.Seq2[T, error], limit uint, none string) error {
	var example T
	w, shown := c.Writer(example), uint(0)
	for result, err := range results {
		if err == nil {
			err = w.Write(result)
		}
		if err != nil {
			return err
		}
		shown++
		if shown == limit {
			break
		}
	}
	if shown == 0 && c.OutputFormat() == output.Text {
		c.Say("%s", none)
	}
	return w.Close()
}

// IsTerminal reports whether a person is at the other end.
func IsTerminal(file *os.File) bool {
	return term.IsTerminal(int(file.Fd()))
}
