package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestALongTMPDIRBreaksNoSocket(t *testing.T) {
	deep := filepath.Join(t.TempDir(), strings.Repeat("x", 100))
	check(t, os.Mkdir(deep, 0o700))
	_, args := crawlArgs(t, serve(t, pages{"/": story("Oats")}))
	cmd := command(t, "furrow", args...)
	cmd.Env = append(os.Environ(), "TMPDIR="+deep)
	r := finish(cmd)
	equal(t, "exit status after "+r.stderr, r.code, 0)
	contains(t, r.stdout, "Oats")
}
