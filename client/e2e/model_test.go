package e2e

import (
	"net/http"
	"net/http/httptest"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/furrow/furrow/plugins/sdk/modelfiles"
	"github.com/furrow/furrow/plugins/sdk/modelfiles/modeltest"
)

const modelPath = "/" + modelfiles.Repository + "/resolve/" + modelfiles.Revision + "/"

func getModel(t *testing.T, env ...string) result {
	cmd := command(t, "furrow", "model", "get")
	cmd.Env = append(cmd.Environ(), env...)
	return finish(cmd)
}

func TestTheModelIsFetchedFromAMirrorOnce(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("copies 480 MB")
	}
	installed := modeltest.Dir(t)
	hub := http.NewServeMux()
	hub.HandleFunc(modelPath, func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, "/files/"+path.Base(r.URL.Path), http.StatusFound)
	})
	hub.Handle("/files/", http.StripPrefix("/files", http.FileServer(http.Dir(installed))))
	mirror := httptest.NewServer(hub)
	dir := filepath.Join(t.TempDir(), "new", "model")
	env := []string{"FURROW_MODEL=" + dir, "HF_ENDPOINT=" + mirror.URL + "/"}
	first := getModel(t, env...)
	mirror.Close()
	equal(t, "exit status", first.code, 0)
	contains(t, first.stderr, "model.safetensors: 50% of 471 MB\n")
	equal(t, "the second run", getModel(t, env...).stderr, "The word model is in "+dir+".\n")
}

func TestTheModelIsAskedForThroughTheProxyAndChecked(t *testing.T) {
	t.Parallel()
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.String() != "http://mirror.test"+modelPath+modelfiles.Tokenizer {
			t.Errorf("asked for %s", r.URL)
		}
		_, _ = w.Write([]byte(strings.Repeat("x", int(modelfiles.Files()[0].Size))))
	}))
	defer proxy.Close()
	r := getModel(t, "FURROW_MODEL="+t.TempDir(), "HF_ENDPOINT=http://mirror.test", "HTTP_PROXY="+proxy.URL)
	equal(t, "exit status", r.code, 1)
	contains(t, r.stderr, "download tokenizer.json: what arrived has the wrong checksum")
}

func TestAModelThatIsTurnedOffIsNotFetched(t *testing.T) {
	t.Parallel()
	contains(t, fails(t, "model", "get"), "set FURROW_MODEL to a folder")
}
