package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

func TestInvisibleMistakesInTheSettingsFileAreNamed(t *testing.T) {
	for content, want := range map[string]string{
		"```yaml\ndb: a.db\n```\n":                     "line 1: remove the ```",
		"db: a.db\nproxy:\n\t- http://proxy.test\n":    "line 3 has a tab",
		"# A\u00A0note\ndb:\u00A0a.db\n":               "line 2 has a no-break space",
		"db: a.db\u00A0\r\n":                           "line 1 has a no-break space",
		"proxy:\n\u00A0\u00A0- http://proxy.test\n":    "line 2 has a no-break space",
		"proxy:\n  - http://a.test\n  -\u00A0b.test\n": "line 3 has a no-break space",
		"db:\ta\u00A0b.db\t# see:\u00A0the manual\n":   "",
	} {
		path := filepath.Join(t.TempDir(), "furrowd.yaml")
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		cmd := &cobra.Command{}
		cmd.Flags().String("db", "", "")
		cmd.Flags().StringArray("proxy", nil, "")
		err := readFile(cmd, path)
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", content, err, want)
		}
	}
}
