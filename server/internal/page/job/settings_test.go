package job

import (
	"testing"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

func TestAHostsHeaderAddsToThoseOfItsSite(t *testing.T) {
	s := NewSettings(&furrowv1.CrawlSettings{Sites: []*furrowv1.SiteRule{
		{Domain: "a.test", Headers: map[string]string{"Authorization": "login", "Dnt": "0"}},
		{Domain: "news.a.test", Headers: map[string]string{"Dnt": "1"}},
	}})
	got := s.WithAccount(weburl.URL{Scheme: "https", Host: "news.a.test", Path: "/"}, nil)
	if got.Get("Authorization") != "login" || got.Get("Dnt") != "1" {
		t.Errorf("got %v", got)
	}
}
