package engine

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/furrow/furrow/server/internal/plugin/pluginhost"
	"github.com/furrow/furrow/server/internal/store"
)

func TestTheAdviceFitsTheError(t *testing.T) {
	for err, want := range map[error]string{
		fmt.Errorf("write: %w", store.ErrFull): "free some space",
		pluginhost.ErrUnavailable:              "swap the plugin",
		errors.New("database is malformed"):    "can be resumed",
	} {
		got := EndingAfter(err).Detail
		if !strings.Contains(got, want) || strings.Contains(got, "disk") != errors.Is(err, store.ErrFull) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
