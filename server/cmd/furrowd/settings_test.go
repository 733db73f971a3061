package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

func TestASettingsFileWithInvisibleMistakesReadsLikeACleanOne(t *testing.T) {
	for _, content := range []string{
		"db: a.db\nproxy:\n\t- http://proxy.test\n",
		"\uFEFF# A\u00A0note\r\ndb:\u00A0a.db\u00A0\r\nproxy:\n\u00A0\u00A0-\u00A0http://proxy.test\n",
		"db:\ta.db\t# see:\u00A0the manual\nproxy: http://proxy.test",
	} {
		path := filepath.Join(t.TempDir(), "furrowd.yaml")
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		cmd := &cobra.Command{}
		db, proxies := cmd.Flags().String("db", "", ""), cmd.Flags().StringArray("proxy", nil, "")
		err := readFile(cmd, path)
		if err != nil || *db != "a.db" || strings.Join(*proxies, " ") != "http://proxy.test" {
			t.Errorf("%q: got %q, %q, %v", content, *db, *proxies, err)
		}
	}
}
