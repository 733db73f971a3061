package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
)

// destination is where a file goes. Without a path, that is standard output.
type destination struct {
	path  string
	force bool
	// private files are for their owner alone.
	private bool
}

func addDestination(cmd *cobra.Command) *destination {
	to := &destination{}
	cmd.Flags().StringVarP(&to.path, "output", "o", "", "the `file` to write (default: standard output)")
	cmd.Flags().BoolVar(&to.force, "force", false, "replace the file if it exists")
	return to
}

// checkDestination finds out before the work is done that its result could not be kept.
func (a *app) checkDestination(to *destination) error {
	if to.path == "" || to.path == "-" {
		to.path = ""
		return nil
	}
	db, _ := os.Stat(a.db)
	switch info, err := os.Stat(to.path); {
	case err == nil && !info.Mode().IsRegular():
		const problem = "--output: %s is no plain file: give the name of one, or leave the flag out for standard output"
		return fmt.Errorf(problem, to.path)
	case err == nil && os.SameFile(info, db):
		return fmt.Errorf("--output: %s is the database itself: give another name", to.path)
	case err == nil && !to.force:
		return fmt.Errorf("%s exists: give --output another name, or add --force to replace it", to.path)
	}
	if info, err := os.Stat(filepath.Dir(to.path)); err != nil || !info.IsDir() {
		return fmt.Errorf("--output: there is no folder %s", filepath.Dir(to.path))
	}
	return nil
}

// save writes a file, and says so with any advice. The one that it replaces stays whole until the new one is.
func (a *app) save(to *destination, write func(io.Writer) error, advice ...string) error {
	if to.path == "" {
		return write(a.stdout)
	}
	mode := os.FileMode(0o666)
	if to.private {
		mode = 0o600
	}
	name := fmt.Sprintf("%s.%d.partial", to.path, os.Getpid())
	partial, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, mode)
	if err != nil {
		return fmt.Errorf("write %s: %w", to.path, err)
	}
	defer func() { _ = os.Remove(partial.Name()) }()
	if err := cmp.Or(write(partial), partial.Sync(), partial.Close()); err != nil {
		return err
	}
	if err := os.Rename(partial.Name(), to.path); err != nil {
		return fmt.Errorf("write %s: %w", to.path, err)
	}
	a.say("Wrote %s.%s", to.path, strings.Join(append([]string{""}, advice...), " "))
	return nil
}
