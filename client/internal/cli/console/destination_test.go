package console

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want an error with %q", err, text)
	}
}

func file(t *testing.T, content string) string {
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestFailedWriteLeavesTheOldFileWhole(t *testing.T) {
	c, to := &Console{Stderr: io.Discard}, &Destination{Path: file(t, "old")}
	wantError(t, to.Check(""), "add --force")
	wantError(t, c.Save(to, func(w io.Writer) error {
		_, _ = io.WriteString(w, "half")
		return errors.New("cut short")
	}), "cut short")
	content, _ := os.ReadFile(to.Path)
	beside, _ := os.ReadDir(filepath.Dir(to.Path))
	if string(content) != "old" || len(beside) != 1 {
		t.Errorf("it holds %q, among %v", content, beside)
	}
	to.Force = true
	wantError(t, to.Check(to.Path), "is the database itself")
}
