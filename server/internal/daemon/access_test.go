package daemon

import (
	"log/slog"
	"strings"
	"testing"

	"github.com/furrow/furrow/server/internal/api"
)

// Nothing here listens: the addresses are only judged.
func TestAccessBeyondThisMachineNeedsAToken(t *testing.T) {
	tokens := api.Tokens{Full: []string{token}}
	for name, c := range map[string]struct {
		access Access
		want   string
	}{
		"loopback":        {Access{Listen: "127.0.0.1:1", HTTP: "[::1]:2"}, ""},
		"socket":          {Access{Listen: "unix:s", HTTP: "localhost:2"}, ""},
		"no address":      {Access{}, "--listen needs"},
		"every interface": {Access{Listen: ":1"}, "--listen :1 is open to other machines"},
		"a name":          {Access{Listen: "unix:s", HTTP: "farm.test:2"}, "--http farm.test:2 is open to other machines"},
		"insisted on":     {Access{Listen: ":1", AllowAnonymous: true}, "without TLS"},
		"with a token":    {Access{Listen: ":1", Tokens: tokens}, "without TLS"},
		"with TLS too":    {Access{Listen: ":1", Tokens: tokens, TLSCert: "cert.pem"}, ""},
		"a short token":   {Access{Listen: "unix:s", Tokens: api.Tokens{ReadOnly: []string{"short"}}}, "at least 16"},
	} {
		var said strings.Builder
		if err := c.access.check(slog.New(slog.NewTextHandler(&said, nil))); err != nil {
			said.WriteString(err.Error())
		}
		if !strings.Contains(said.String(), c.want) || c.want == "" && said.Len() > 0 {
			t.Errorf("%s: it says %q, want %q", name, said.String(), c.want)
		}
	}
}
