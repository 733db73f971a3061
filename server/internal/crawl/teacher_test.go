package crawl

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"google.golang.org/protobuf/types/known/durationpb"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/web/chat"
)

// taught starts a crawl of the orchard whose teacher gives a reply to each article, and counts the calls.
func taught(t *testing.T, plugins string, reply func(article string) (status int, text string)) (pears, *atomic.Int64) {
	var calls atomic.Int64
	teacher := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		var asked struct{ Messages []struct{ Content string } }
		must(0, json.NewDecoder(r.Body).Decode(&asked))
		calls.Add(1)
		if !strings.Contains(asked.Messages[0].Content, "pear") {
			t.Errorf("the topic is missing from %q", asked.Messages[0].Content)
		}
		status, text := reply(asked.Messages[1].Content)
		out.WriteHeader(status)
		_, _ = fmt.Fprintf(out, `{"choices": [{"message": {"content": %q}}]}`, text)
	}))
	t.Cleanup(teacher.Close)
	c := pears{newCoordinator(t, plugins, http.HandlerFunc(orchard), nil), t}
	c.engines.Teacher = must(chat.New(teacher.URL, "owl", ""))
	must(c.Start(t.Context(), &furrowv1.CrawlSettings{
		Name: "pears", Keywords: []string{"pear", "talk"}, Delay: durationpb.New(0), Seeds: []string{orchardHome + "/"},
	}))
	return c, &calls
}

func (c pears) awaitEnd() *furrowv1.Crawl {
	c.await("the crawl ends", func() bool { return c.handles.find("pears") == nil })
	return must(c.Get("pears"))
}

func knowsPears(article string) (int, string) {
	if strings.Contains(article, "pear") {
		return http.StatusOK, "Yes."
	}
	return http.StatusOK, "No."
}

func (c pears) teachersMarks() int { return len(must(c.db.Committed(c.record().ID).TeachersMarks())) }

func TestATeacher(t *testing.T) {
	plugins := buildPlugins(t)
	for name, test := range map[string]func(*testing.T){
		"marks as the user would, who overrules it": func(t *testing.T) {
			c, calls := taught(t, plugins, knowsPears)
			c.expect("calls shown", c.awaitEnd().GetProgress().GetTeacherCalls(), int64(12))
			c.expect("calls", calls.Load(), int64(12))
			c.expect("delivered", c.delivered(), "6 pear, 0 chess")
			c.mark(&furrowv1.MarkArticlesRequest{Relevant: []string{orchardHome + "/chess/0"}})
			c.expect("overruled", c.isDelivered("/chess/0"), true)
			c.expect("its marks", c.teachersMarks(), 11)
			c.expect("left after taking its marks back", c.mark(&furrowv1.MarkArticlesRequest{UnmarkTeacher: true}).GetMarks(), int64(1))
		},
		"loses its marks with the topic": func(t *testing.T) {
			c, _ := taught(t, plugins, knowsPears)
			c.awaitEnd()
			c.mark(&furrowv1.MarkArticlesRequest{Relevant: []string{orchardHome + "/chess/0"}})
			must(0, c.update(&furrowv1.CrawlSettings{Literal: new(true)}))
			c.expect("its marks under the same words", c.teachersMarks(), 11)
			must(0, c.update(&furrowv1.CrawlSettings{Keywords: []string{"chess"}}))
			c.expect("all marks under other words", len(c.marks()), 1)
		},
		"that rambles makes no mark": func(t *testing.T) {
			c, _ := taught(t, plugins, func(string) (int, string) { return http.StatusOK, "Not that I know." })
			c.expect("told", strings.Contains(fmt.Sprint(c.awaitEnd().GetWarnings()), "neither yes nor no"), true)
			c.expect("marks", len(c.marks()), 0)
		},
		"that fails lets the crawl finish": func(t *testing.T) {
			c, calls := taught(t, plugins, func(string) (int, string) { return http.StatusUnauthorized, "" })
			view := c.awaitEnd()
			c.expect("state", view.GetState(), furrowv1.CrawlState_CRAWL_STATE_FINISHED)
			c.expect("warnings", fmt.Sprint(view.GetWarnings()), "[the teacher gives no marks: HTTP 401]")
			c.expect("calls", calls.Load(), int64(1))
		},
		"that hangs does not hold up a pause": func(t *testing.T) {
			release := make(chan struct{})
			defer close(release)
			c, calls := taught(t, plugins, func(string) (int, string) {
				<-release
				return http.StatusOK, "yes"
			})
			c.await("it is asked", func() bool { return calls.Load() == 1 })
			must(0, c.Pause("pears"))
			c.expect("marks", len(c.marks()), 0)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t)
		})
	}
}
