// Package modeltest is for tests that need the word model.
package modeltest

import (
	"os"
	"testing"

	"github.com/furrow/furrow/plugins/sdk/modelfiles"
)

// The folder is found before any TestMain runs, which may turn the model off for the other tests.
var dir, errAbsent = modelfiles.Find()

// Dir returns the installed model's folder. Without the model the test is skipped, or fails if CI is set.
func Dir(t testing.TB) string {
	t.Helper()
	switch {
	case errAbsent != nil && os.Getenv("CI") != "":
		t.Fatal(errAbsent)
	case errAbsent != nil:
		t.Skip(errAbsent)
	}
	return dir
}

// Use is Dir, and gives the test's own process that model and an empty cache of vectors.
func Use(t testing.TB) string {
	t.Helper()
	t.Setenv(modelfiles.Env, Dir(t))
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Setenv("HOME", t.TempDir()) // macOS keeps its caches below it
	return dir
}
