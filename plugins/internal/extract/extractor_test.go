package extract

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/furrow/furrow/plugins/internal/topic"
	"github.com/furrow/furrow/plugins/sdk"
)

func TestOnlyLargePagesWaitForALargePage(t *testing.T) {
	extractor := New(&topic.Topic{})
	small := sdk.Source{HTML: []byte("<h1>Oats are in</h1>")}
	large := sdk.Source{HTML: []byte("<h1>Oats are in</h1>" + strings.Repeat("<i></i>", largeTags))}
	done, err := extractor.awaitTurn(t.Context(), large.HTML)
	if err != nil {
		t.Fatal(err)
	}
	if page, err := extractor.Extract(t.Context(), small); page.Headline != "Oats are in" {
		t.Errorf("a small page gave %q, %v", page.Headline, err)
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := extractor.Extract(ended, large); !errors.Is(err, context.Canceled) {
		t.Errorf("a second large page gave %v, and should give up waiting", err)
	}
	done()
	if page, err := extractor.Extract(t.Context(), large); page.Headline != "Oats are in" {
		t.Errorf("in its turn, a large page gave %q, %v", page.Headline, err)
	}
}
