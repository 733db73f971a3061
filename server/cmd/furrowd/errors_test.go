package main

import (
	"errors"
	"fmt"
	"testing"

	"github.com/furrow/furrow/server/internal/problem"
	"github.com/furrow/furrow/server/internal/store"
)

func TestAnErrorIsWordedWithTheFlagAtFault(t *testing.T) {
	for want, err := range map[string]error{
		"plain":                         errors.New("plain"),
		"--plugin-dir: start: it is no": fmt.Errorf("start: %w", problem.InSetting("plugin_dir", "it is no")),
		"x is not a Furrow database: give --db another path": fmt.Errorf("x is %w", store.ErrForeign),
	} {
		if got := explain(err); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
