package crawl

import (
	"errors"
	"testing"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/settings"
	"github.com/furrow/furrow/server/internal/store"
)

func TestAnArchiveIsNotJudgedWithoutThePluginsThatItsCrawlHad(t *testing.T) {
	plugins := buildPlugins(t)
	for _, kind := range []string{settings.Classifier, settings.Scorer} {
		t.Run(kind, func(t *testing.T) { isRefusedWithout(t, newPears(t, plugins, false), kind) })
	}
}

func isRefusedWithout(t *testing.T, c pears, kind string) {
	id, had := c.record().ID, map[string]string{kind: "/plugins/mine", settings.Proxy: "http://proxy.test"}
	must(0, c.db.Update(func(tx *store.Tx) { tx.SetOperatorSettings(id, had) }))

	request := &furrowv1.MarkArticlesRequest{Crawl: "pears", Irrelevant: []string{orchardHome + "/pear/0"}}
	_, markErr := c.Mark(t.Context(), request)
	_, reclassifyErr := c.Reclassify(t.Context(), &furrowv1.ReclassifyCrawlRequest{Name: "pears"})
	c.expect("a mark is refused", errors.Is(markErr, settings.ErrLacking), true)
	c.expect("reclassifying is refused", errors.Is(reclassifyErr, settings.ErrLacking), true)
	c.expect("delivered", c.delivered(), "6 pear, 0 chess")

	c.Operator.Forget = []string{kind}
	c.mark(request)
	c.expect("the marked article is delivered", c.isDelivered("/pear/0"), false)
}
