package settings

import (
	"errors"
	"maps"
	"strings"
	"testing"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/problem"
)

func TestACrawlNeverSilentlyLosesAnOperatorsSetting(t *testing.T) {
	type set = map[string]string
	for name, c := range map[string]struct {
		before, given, want set
		forget              []string
		imports             bool
		classifier, lacks   string
	}{
		"a new one":             {given: set{Proxy: "p", WARC: ""}, want: set{Proxy: "p"}},
		"another value":         {before: set{Proxy: "p"}, given: set{Proxy: "q"}, want: set{Proxy: "q"}},
		"no proxy":              {before: set{Proxy: "p"}, given: set{EnvProxy: "e"}, lacks: Proxy},
		"none in the env":       {before: set{EnvProxy: "e"}, lacks: EnvProxy},
		"a flag after the env":  {before: set{EnvProxy: "e"}, given: set{Proxy: "p"}, want: set{Proxy: "p"}},
		"forgotten":             {before: set{Proxy: "p", EnvProxy: "e"}, forget: []string{Proxy}},
		"another is forgotten":  {before: set{Proxy: "p", WARC: "w"}, forget: []string{Proxy}, lacks: WARC},
		"an import":             {before: set{Proxy: "p"}, given: set{WARC: "w"}, imports: true, want: set{Proxy: "p"}},
		"an import's plugin":    {before: set{Classifier: "/c"}, imports: true, lacks: Classifier},
		"a plugin named itself": {before: set{Classifier: "/c"}, classifier: "mine"},
	} {
		crawl := &furrowv1.CrawlSettings{Classifier: &c.classifier}
		got, err := Operator{Given: c.given, Forget: c.forget}.Remember(c.before, crawl, !c.imports)
		lacks := ""
		if lack, ok := errors.AsType[*LackError](err); ok {
			lacks = lack.Setting
		}
		if lacks != c.lacks || !maps.Equal(got, c.want) {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}

func TestOnlyTheOperatorIsShownASettingsValue(t *testing.T) {
	for _, shows := range []bool{false, true} {
		_, err := Operator{Private: shows}.Remember(map[string]string{WARC: "/srv/pages"}, nil, true)
		if p := problem.Of(err); strings.Contains(p.String(), "/srv/pages") != shows || p.GetField() != WARC {
			t.Errorf("got %v", err)
		}
	}
}
