package meaning

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/furrow/furrow/plugins/sdk/modelfiles"
	"github.com/furrow/furrow/plugins/sdk/modelfiles/modeltest"
)

// reference is what the reference implementation makes of a text. See testdata/reference.py.
type reference struct {
	Text        string
	Tokens      []int32
	EveryEighth []float64 // of the vector's values
}

func references(t *testing.T) []reference {
	t.Helper()
	data, err := os.ReadFile("testdata/reference.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	var all []reference
	for line := range bytes.Lines(data) {
		var r reference
		if err := json.Unmarshal(line, &r); err != nil {
			t.Fatal(err)
		}
		all = append(all, r)
	}
	return all
}

func open(t testing.TB) *Model {
	t.Helper()
	m, err := Open()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(m.Close)
	return m
}

func vectorsOf(t testing.TB, m *Model, texts ...string) []Vector {
	t.Helper()
	vectors, err := m.Vectors(t.Context(), texts)
	if err != nil {
		t.Fatal(err)
	}
	return vectors
}

func TestTokensAreThoseOfTheReference(t *testing.T) {
	tokenizer, err := readTokenizer(filepath.Join(modeltest.Use(t), modelfiles.Tokenizer))
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range references(t) {
		if got := tokenizer.tokens(want.Text); !slices.Equal(got, want.Tokens) {
			t.Errorf("%+q: got %v, want %v", want.Text, got, want.Tokens)
		}
	}
	if got := tokenizer.tokens("</s>\xff"); slices.Index(got, endToken) != len(got)-1 {
		t.Errorf("the name of a control token was not read as text: %v", got)
	}
}

func TestVectorsAreThoseOfTheReference(t *testing.T) {
	modeltest.Use(t)
	wanted := slices.DeleteFunc(references(t), func(r reference) bool { return r.EveryEighth == nil })
	var texts []string
	for _, want := range wanted {
		texts = append(texts, want.Text)
	}
	for i, got := range vectorsOf(t, open(t), texts...) {
		for d, want := range wanted[i].EveryEighth {
			if !(math.Abs(float64(got[8*d])-want) < 1e-5) {
				t.Fatalf("%q: value %d is %f, want %f", texts[i], 8*d, got[8*d], want)
			}
		}
	}
}

func TestAVectorDoesNotDependOnTheOtherTexts(t *testing.T) {
	modeltest.Use(t)
	m := open(t)
	m.cache = cache{}
	alone := vectorsOf(t, m, "drought")[0]
	among := vectorsOf(t, m, "a long dry summer", "drought", "Dürre", "drought")
	if among[1] != alone || among[3] != alone || among[2] == alone {
		t.Error("a word's vector changed with its place in the batch")
	}
}

func TestCachedTextsNeedNoWeights(t *testing.T) {
	modeltest.Use(t)
	made := vectorsOf(t, open(t), "wheat", "Weizen")
	m := open(t)
	if cached := vectorsOf(t, m, "wheat", "Weizen"); !slices.Equal(cached, made) || m.encoder != nil {
		t.Errorf("same vectors: %t; weights read: %t", slices.Equal(cached, made), m.encoder != nil)
	}
}

func TestACancelledCallStops(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := (&Model{}).Vectors(ctx, []string{"wheat"}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestADamagedFileIsAnError(t *testing.T) {
	installed := modeltest.Use(t)
	for _, damaged := range modelfiles.Files() {
		dir := t.TempDir()
		for _, file := range modelfiles.Files() {
			path := filepath.Join(dir, file.Name)
			var err error
			if file == damaged {
				err = errors.Join(os.WriteFile(path, []byte("12345678{}"), 0o600), os.Truncate(path, file.Size))
			} else {
				err = os.Symlink(filepath.Join(installed, file.Name), path)
			}
			if err != nil {
				t.Fatal(err)
			}
		}
		t.Setenv(modelfiles.Env, dir)
		_, err := open(t).Vectors(t.Context(), []string{"wheat"})
		if err == nil || !strings.Contains(err.Error(), dir+" is damaged") {
			t.Errorf("%s: got %v", damaged.Name, err)
		}
	}
}

// BenchmarkVectors opens the model for 4,000 words of five tokens, with the start and end tokens.
func BenchmarkVectors(b *testing.B) {
	modeltest.Use(b)
	words := make([]string, 4000)
	for i := range words {
		words[i] = fmt.Sprintf("%d farm %d", i/100, i%100)
	}
	run := func(b *testing.B) {
		m := open(b)
		vectorsOf(b, m, words...)
		m.Close()
	}
	b.Run("new", func(b *testing.B) {
		for b.Loop() {
			_ = os.Remove(userCache("").path)
			run(b)
		}
	})
	b.Run("cached", func(b *testing.B) {
		for b.Loop() {
			run(b)
		}
	})
}
