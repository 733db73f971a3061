// Command testplugin is the good, crashing and hanging plugins of the end-to-end
// tests. Its file name chooses its kind, and words in a page choose what it does.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/furrow/furrow/plugins/sdk"
)

func main() {
	name := filepath.Base(os.Args[0])
	plugin := sdk.Plugin{Name: name, Version: "9", StateFormat: "count"}
	if strings.Contains(name, "scorer") {
		plugin.NewScorer = func(sdk.Topic) (sdk.Scorer, error) { return &counter{}, nil }
	} else {
		plugin.NewClassifier = func(sdk.Topic) (sdk.Classifier, error) {
			if strings.Contains(name, "impure") {
				return &impure{}, nil
			}
			return acceptor{sloppy: strings.Contains(name, "sloppy")}, nil
		}
	}
	sdk.Serve(plugin)
}

// misbehave obeys the headline. It notes each meeting in a file, which outlives a crash.
func misbehave(headline string) error {
	order, journal, _ := strings.Cut(headline, " in ")
	if !strings.HasPrefix(order, "Please ") {
		return nil
	}
	met, _ := os.ReadFile(journal)
	if err := os.WriteFile(journal, append(met, 'x'), 0o600); err != nil {
		return err
	}
	switch {
	case order == "Please crash", order == "Please crash once" && len(met) == 0:
		os.Exit(3)
	case order == "Please hang", order == "Please hang once" && len(met) == 0:
		time.Sleep(time.Hour)
	case order == "Please refuse":
		return errors.New("refused as asked")
	}
	return nil
}

// acceptor finds everything relevant. A sloppy one fails on a document without text.
type acceptor struct{ sloppy bool }

func (a acceptor) Classify(_ context.Context, doc sdk.Document, _ sdk.ClassifyOptions) (sdk.Verdict, error) {
	if a.sloppy && doc.Text == "" {
		os.Exit(3)
	}
	return sdk.Verdict{Relevant: true, Relevance: 0.75, Category: "Test\xff"}, misbehave(doc.Headline)
}

// impure keeps what it learns in its process, rather than in its model.
type impure struct{ learnt atomic.Bool }

var _ sdk.Fitter = (*impure)(nil)

func (c *impure) Classify(context.Context, sdk.Document, sdk.ClassifyOptions) (sdk.Verdict, error) {
	return sdk.Verdict{Relevant: c.learnt.Load()}, nil
}

func (c *impure) Fit(_ context.Context, sample []sdk.SampledArticle) ([]byte, error) {
	c.learnt.Store(len(sample) > 2)
	return []byte("model"), nil
}

func (c *impure) WithModel([]byte) (sdk.Classifier, error) { return c, nil }

// counter scores an article by how many hits it has been told of, and how many of those came as saved state.
type counter struct {
	hits, restored int
}

var _ sdk.Learner = (*counter)(nil)

func (c *counter) ScoreLinks(_ context.Context, candidates []sdk.Candidate) ([]float64, error) {
	return make([]float64, len(candidates)), nil
}

func (c *counter) ScoreArticle(_ context.Context, article sdk.Article) ([]sdk.ScorePart, error) {
	part := sdk.ScorePart{Label: fmt.Sprint("restored ", c.restored), Points: float64(c.hits)}
	return []sdk.ScorePart{part}, misbehave(article.Headline)
}

func (c *counter) Learn(_ context.Context, outcomes []sdk.Outcome) error {
	for _, outcome := range outcomes {
		if outcome.Result == sdk.ResultHit && outcome.Text != "" {
			c.hits++
		}
	}
	return nil
}

func (c *counter) SaveState(context.Context) ([]byte, error) {
	return []byte(strconv.Itoa(c.hits)), nil
}

func (c *counter) RestoreState(_ context.Context, state []byte) (err error) {
	c.hits, err = strconv.Atoi(string(state))
	c.restored = c.hits
	return err
}
