package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"
)

func TestATeacherMarksACrawlWhichRemembersIt(t *testing.T) {
	teacher := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		var asked struct{ Messages []struct{ Content string } }
		if json.NewDecoder(r.Body).Decode(&asked) != nil || r.Header.Get("Authorization") != "Bearer hush" {
			out.WriteHeader(http.StatusUnauthorized)
			return
		}
		answer := map[bool]string{true: "Yes", false: "No"}[strings.Contains(asked.Messages[1].Content, "pollen")]
		_, _ = fmt.Fprintf(out, `{"choices": [{"message": {"content": %q}}]}`, answer)
	}))
	t.Cleanup(teacher.Close)
	w, db := serve(t, apiary()), filepath.Join(t.TempDir(), "db")
	args := []string{"crawl", "--db", db, "--keywords", "honey, putter", "--seed", home, "--proxy", w.URL, "--delay", "0s"}
	contains(t, fails(t, append(args, "--teacher", teacher.URL)...), "--teacher-model")

	taught := command(t, "furrow", append(args, "--teacher", teacher.URL+"/v1", "--teacher-model", "owl")...)
	taught.Env = append(taught.Environ(), "FURROW_TEACHER_KEY=hush")
	contains(t, finish(taught).stderr, "answers from the teacher")
	equal(t, "archive", bySubject(archived(t, "--db", db)), "12 bees")
	equal(t, "calls through the proxy", len(w.requests("completions")), 0)
	contains(t, furrow(t, "explain", "--db", db, home+"/golf/01").stdout, "marked as off topic by the model owl")
	contains(t, furrow(t, "marks", "--db", db, "--format", "text").stdout, "says the model owl")

	contains(t, fails(t, args...), "--teacher (owl at "+teacher.URL+")", "--forget teacher")
	furrow(t, "mark", "--db", db, "--unmark-teacher")
	equal(t, "marks", furrow(t, "marks", "--db", db).stdout, "")
	furrow(t, append(args, "--forget", "teacher")...)
}
