package score

import (
	"slices"

	"github.com/furrow/furrow/plugins/internal/classify"
	"github.com/furrow/furrow/plugins/internal/topic"
	"github.com/furrow/furrow/plugins/internal/wordnet"
	"github.com/furrow/furrow/plugins/sdk"
)

const (
	// exploreEvery is how many requests may pass before one is spent on an unknown host.
	exploreEvery = 100
	// maxRemembered bounds each of the tables by page or host. A full one starts afresh.
	maxRemembered = 200_000
)

// focused is the default strategy. A link's priority is the number of hits
// that it is expected to bring for each request, itself or through its links.
type focused struct {
	*reader
	focusedMemory
	core            *classify.Classifier
	relatives       []wordnet.Relative
	relativeMatcher *topic.Matcher
	credit          credit
}

type focusedMemory struct {
	Model   model
	Lexicon lexicon
	Hubs    hubs
	// Hosts holds those that have been fetched from, and Sure how surely each fetched article was on topic.
	Hosts map[uint32]bool
	Sure  map[uint32]float32
	// SinceNewHost counts the requests since the last one to an unknown host.
	SinceNewHost int
}

func newFocused(r *reader) (*focused, error) {
	f := &focused{reader: r, core: classify.New(r.Topic, r.Analyzer)}
	f.focusedMemory = focusedMemory{Model: model{}, Lexicon: newLexicon(), Hosts: map[uint32]bool{}, Sure: map[uint32]float32{}}
	var err error
	if r.Widen {
		f.relatives, err = r.Relatives(r.Analyzer)
	}
	f.relativeMatcher = matcherOf(r, f.relatives)
	return f, err
}

func matcherOf(r *reader, relatives []wordnet.Relative) *topic.Matcher {
	terms := make([]topic.Term, len(relatives))
	for i, relative := range relatives {
		terms[i].Text = relative.Text
	}
	return topic.NewMatcher(r.Analyzer, terms, r.Ignore)
}

func (f *focused) memory() any { return &f.focusedMemory }

func (f *focused) priorities(candidates []sdk.Candidate) []float64 {
	priorities := each(candidates, func(c *sdk.Candidate) float64 {
		features, wording := f.features(c)
		logits := f.Model.logits(features)
		story := logistic(logits[isStory])
		worth := story*logistic(logits[isOnTopic]) + (1-story)*logistic(logits[leadsOn])
		if f.credit.promise(c, worth) {
			f.Lexicon.overhear(wording.title, f.affinity(wording.title))
		}
		return worth
	})
	f.explore(candidates, priorities)
	return priorities
}

// explore now and then puts the best link to an unknown host first, so that one rich site does not hide the others.
func (f *focused) explore(candidates []sdk.Candidate, priorities []float64) {
	if f.SinceNewHost < exploreEvery {
		return
	}
	best := -1
	for i := range candidates {
		if !f.Hosts[hash(addressOf(&candidates[i]).host)] && (best < 0 || priorities[i] > priorities[best]) {
			best = i
		}
	}
	if best >= 0 {
		priorities[best], f.SinceNewHost = 1, 0
	}
}

func (f *focused) learn(o sdk.Outcome) {
	c := &o.Candidate
	features, _ := f.features(c) // before the page itself can colour them
	hit, story := o.Result == sdk.ResultHit, o.Result == sdk.ResultHit || o.Result == sdk.ResultOffTopic
	taught := len(c.Sightings) > 0 // a seed was no choice of ours
	if taught {
		f.Model.observe(features, isStory, oneIf(story))
	}
	sure := 0.0
	if story {
		if sure = f.read(o); taught {
			f.Model.observe(features, isOnTopic, sure)
		}
	}
	if !taught || story {
		features = nil
	}
	f.credit.settle(f.Model, c, features, sure)
	if hit && sure > 0.5 {
		f.Hubs.add(c)
	}

	if len(f.Hosts)+len(f.Sure) > maxRemembered {
		f.Hosts, f.Sure = map[uint32]bool{}, map[uint32]float32{}
	}
	host := hash(addressOf(c).host)
	if f.SinceNewHost++; !f.Hosts[host] {
		f.Hosts[host], f.SinceNewHost = true, 0
	}
}

// read learns from an article's text, and says how surely it is on topic.
func (f *focused) read(o sdk.Outcome) float64 {
	const maxText = 20_000
	headline, text := f.Tokens(o.Headline), f.Tokens(o.Text[:min(len(o.Text), maxText)])
	sure := o.Relevance * oneIf(o.Result == sdk.ResultHit)
	core, terms := f.core.Core(headline, text)
	if f.Widen {
		sure *= f.typicality(core, terms, headline, text)
	}
	f.Lexicon.read(slices.Concat(headline, text), sure)
	f.Sure[hash(o.Candidate.URL)] = float32(sure)
	return sure
}

// sureness is the relevance of a link's page, as sharpened by read where that has seen it.
func (f *focused) sureness(s sdk.Sighting) float64 {
	if sure, known := f.Sure[hash(s.ParentURL)]; known {
		return float64(sure)
	}
	return s.ParentRelevance
}
