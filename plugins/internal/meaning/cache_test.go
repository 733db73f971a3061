package meaning

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/furrow/furrow/plugins/sdk/modelfiles"
)

func tempCache(t *testing.T) cache {
	return cache{path: filepath.Join(t.TempDir(), "new", "vectors")}
}

func TestASpoiltRecordCostsOnlyItself(t *testing.T) {
	c := tempCache(t)
	c.add([]string{"flipped", "whole", "cut"}, []Vector{{1}, {2}, {3}})
	data, err := os.ReadFile(c.path)
	if err != nil {
		t.Fatal(err)
	}
	data[100] ^= 1
	if err := os.WriteFile(c.path, data[:len(data)-100], 0o600); err != nil {
		t.Fatal(err)
	}
	c.add([]string{"later"}, []Vector{{4}})
	found := c.find([]string{"flipped", "whole", "cut", "later"})
	if len(found) != 2 || *found["whole"] != (Vector{2}) || *found["later"] != (Vector{4}) {
		t.Errorf("found %d vectors, want those of whole and later", len(found))
	}
}

func TestWritersAtOnceNeverGiveAWrongVector(t *testing.T) {
	c := tempCache(t)
	texts := make([]string, 200)
	var writers sync.WaitGroup
	for i := range texts {
		texts[i] = fmt.Sprint(i)
		writers.Go(func() { c.add(texts[i:i+1], []Vector{{float32(i)}}) })
	}
	writers.Wait()
	found := c.find(texts)
	if len(found) == 0 {
		t.Error("nothing was kept")
	}
	for text, vector := range found {
		if fmt.Sprint(vector[0]) != text {
			t.Errorf("%s has the vector of %v", text, vector[0])
		}
	}
}

func TestVectorsOfAReplacedModelAreNotUsed(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Setenv("HOME", t.TempDir())
	dir, texts := t.TempDir(), []string{"word"}
	weights := filepath.Join(dir, modelfiles.Weights)
	if err := os.WriteFile(weights, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	userCache(dir).add(texts, []Vector{{1}})
	before := len(userCache(dir).find(texts))
	if err := os.Chtimes(weights, time.Time{}, time.Now().Add(time.Hour)); err != nil {
		t.Fatal(err)
	}
	if after := len(userCache(dir).find(texts)); before != 1 || after != 0 {
		t.Errorf("found %d before and %d after", before, after)
	}
}

func TestAFullCacheStartsAgain(t *testing.T) {
	c := tempCache(t)
	c.add([]string{"old"}, []Vector{{1}})
	if err := os.Truncate(c.path, maxCacheBytes); err != nil {
		t.Fatal(err)
	}
	c.add([]string{"new"}, []Vector{{2}})
	if found := c.find([]string{"old", "new"}); len(found) != 1 || found["new"] == nil {
		t.Errorf("found %d vectors, want that of new", len(found))
	}
}

func TestACacheThatCannotBeWrittenIsEmpty(t *testing.T) {
	for _, c := range []cache{{}, {path: t.TempDir()}, {path: filepath.Join(os.DevNull, "vectors")}} {
		c.add([]string{"word"}, []Vector{{1}})
		if found := c.find([]string{"word"}); len(found) != 0 {
			t.Errorf("%q has a vector", c.path)
		}
	}
}
