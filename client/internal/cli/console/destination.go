package console

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
)

// Destination is where a file goes. Without a path, that is standard output.
type Destination struct {
	Path  string
	Force bool
	// Private files are for their owner alone.
	Private bool
}

// AddDestination adds --output and --force.
func AddDestination(cmd *cobra.Command) *Destination {
	to := AddOutput(cmd)
	cmd.Flags().BoolVar(&to.Force, "force", false, "replace the file if it exists")
	return to
}

// Check finds out before the work is done that its result could not be kept.
func (to *Destination) Check(database string) error {
	if to.Path == "" || to.Path == "-" {
		to.Path = ""
		return nil
	}
	db, _ := os.Stat(database)
	switch info, err := os.Stat(to.Path); {
	case err == nil && !info.Mode().IsRegular():
		const problem = "--output: %s is no plain file: give the name of one, or leave the flag out for standard output"
		return fmt.Errorf(problem, to.Path)
	case err == nil && os.SameFile(info, db):
		return fmt.Errorf("--output: %s is the database itself: give another name", to.Path)
	case err == nil && !to.Force:
		return fmt.Errorf("%s exists: give --output another name, or add --force to replace it", to.Path)
	}
	if info, err := os.Stat(filepath.Dir(to.Path)); err != nil || !info.IsDir() {
		return fmt.Errorf("--output: there is no folder %s", filepath.Dir(to.Path))
	}
	return nil
}

// Save writes a file, and says so with any advice. The one that it replaces stays whole until the new one is.
func (c *Console) Save(to *Destination, write func(io.Writer) error, advice ...string) error {
	if to.Path == "" {
		return write(c.Stdout)
	}
	mode := os.FileMode(0o666)
	if to.Private {
		mode = 0o600
	}
	name := fmt.Sprintf("%s.%d.partial", to.Path, os.Getpid())
	partial, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, mode)
	if err != nil {
		return fmt.Errorf("write %s: %w", to.Path, err)
	}
	defer func() { _ = os.Remove(partial.Name()) }()
	if err := cmp.Or(write(partial), partial.Sync(), partial.Close()); err != nil {
		return err
	}
	if err := os.Rename(partial.Name(), to.Path); err != nil {
		return fmt.Errorf("write %s: %w", to.Path, err)
	}
	c.Say("Wrote %s.%s", to.Path, strings.Join(append([]string{""}, advice...), " "))
	return nil
}

// AddOutput is AddDestination for a file that can be made again, and so is replaced without asking.
func AddOutput(cmd *cobra.Command) *Destination {
	to := &Destination{Force: true}
	cmd.Flags().StringVarP(&to.Path, "output", "o", "", "the `file` to write (default: standard output)")
	return to
}
