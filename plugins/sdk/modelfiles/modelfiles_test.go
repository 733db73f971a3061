package modelfiles

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestOnlyAWholeModelIsFound(t *testing.T) {
	dir := t.TempDir()
	t.Setenv(Env, dir)
	for _, file := range Files() {
		path := filepath.Join(dir, file.Name)
		if err := os.WriteFile(path, []byte("cut short"), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Find(); !errors.Is(err, ErrMissing) {
			t.Errorf("with a part of %s: got %v", file.Name, err)
		}
		if err := os.Truncate(path, file.Size); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := Find(); got != dir || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
	t.Setenv(Env, "off")
	if _, err := Find(); !errors.Is(err, ErrOff) {
		t.Errorf("turned off: got %v", err)
	}
}
