package pluginhost

import (
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestALongTMPDIRDoesNotBreakAPluginsSocket(t *testing.T) {
	deep := filepath.Join(t.TempDir(), strings.Repeat("deep", 30))
	check(t, os.Mkdir(deep, 0o700))
	t.Setenv("TMPDIR", deep)
	self, err := os.Executable()
	check(t, err)
	p, err := launch(t.Context(), self, slog.New(slog.DiscardHandler))
	check(t, err)
	defer p.kill()
	if p.Info.GetName() != "obedient" {
		t.Errorf("got %v", p.Info)
	}
}
