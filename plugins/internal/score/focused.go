package score

import (
	"slices"
	"strings"

	"github.com/furrow/furrow/plugins/internal/learn"
	"github.com/furrow/furrow/plugins/internal/topic"
	"github.com/furrow/furrow/plugins/internal/wordnet"
	"github.com/furrow/furrow/plugins/sdk"
	"github.com/furrow/furrow/plugins/sdk/analysis"
)

const (
	// exploreEvery is how many requests may pass before one is spent on an unknown host.
	exploreEvery = 100
	// newSiteBonus is added to the log-odds of a story on an unknown host, since a hit there opens up a whole site.
	newSiteBonus = 0.8
	// maxRemembered bounds each of the tables by page or host. A table is emptied when it is full.
	maxRemembered = 200_000
)

// focused is the default strategy. A link's priority is the number of hits
// that it is expected to bring for each request, itself or through its links.
type focused struct {
	*reader
	focusedMemory
	relatives       []wordnet.Relative
	relativeMatcher *topic.Matcher
	credit          credit
	// scratch and words are memory that is used again.
	scratch []feature
	words   []analysis.Token
}

type focusedMemory struct {
	Model   model
	Lexicon lexicon
	Hubs    hubs
	// Core and Rest are the mean likeness of the articles that surely are on topic, and of those that are not.
	Core, Rest runningMean
	// Hosts holds the hosts that have been fetched from, and Sure how surely each fetched article was on topic.
	Hosts map[uint32]bool
	Sure  map[uint32]float32
	// SinceNewHost counts the requests since the last one to an unknown host.
	SinceNewHost int
}

func newFocused(r *reader, t *topic.Topic) (*focused, error) {
	f := &focused{reader: r}
	f.focusedMemory = focusedMemory{
		Model:   model{},
		Lexicon: newLexicon(),
		Hosts:   map[uint32]bool{},
		Sure:    map[uint32]float32{},
	}
	var err error
	if t.IsSketch() {
		f.relatives, err = t.Relatives(r.analyzer)
	}
	f.relativeMatcher = matcherOf(r, f.relatives)
	return f, err
}

func matcherOf(r *reader, relatives []wordnet.Relative) *topic.Matcher {
	terms := make([]topic.Term, len(relatives))
	for i, relative := range relatives {
		terms[i].Text = relative.Text
	}
	return topic.NewMatcher(r.analyzer, analysis.Ranking, terms, r.Ignore)
}

func (f *focused) memory() any { return &f.focusedMemory }

func (f *focused) priorities(candidates []sdk.Candidate) []float64 {
	priorities := f.each(candidates, func(c *sdk.Candidate) float64 {
		features, wording := f.features(c)
		logits := f.Model.logits(features)
		story := learn.Logistic(logits[isStory])
		onTopic := logits[isOnTopic]
		if !f.Hosts[hash(urlPartsOf(c).host)] {
			onTopic += newSiteBonus
		}
		worth := story*learn.Logistic(onTopic) + (1-story)*learn.Logistic(logits[leadsOn])
		if f.credit.addLink(c, worth) && wording.affinity == 0 {
			f.Lexicon.readTitle(wording.title)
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
		if !f.Hosts[hash(urlPartsOf(&candidates[i]).host)] && (best < 0 || priorities[i] > priorities[best]) {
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
		f.Model.observe(features, isStory, oneIf(story), 1)
	}
	sure := 0.0
	if story {
		sure = f.read(o)
		if taught {
			f.Model.observe(features, isOnTopic, sure, 1)
		}
	}
	if o.Result == sdk.ResultNoArticle && o.Text != "" {
		f.Sure[hash(c.URL)] = float32(f.shareOnTopic(o.Text))
	}
	if !taught || story {
		features = nil
	}
	f.credit.addPage(f.Model, c, slices.Clone(features), sure)
	if hit && sure > 0.5 {
		f.Hubs.add(c)
	}

	if len(f.Hosts)+len(f.Sure) > maxRemembered {
		f.Hosts, f.Sure = map[uint32]bool{}, map[uint32]float32{}
	}
	host := hash(urlPartsOf(c).host)
	f.SinceNewHost++
	if !f.Hosts[host] {
		f.Hosts[host], f.SinceNewHost = true, 0
	}
}

// read learns from an article's text, and says how surely it is on topic.
func (f *focused) read(o sdk.Outcome) float64 {
	const maxText = 2500 // news says what it is about at once
	headline, text := f.allTokens(o.Headline), f.allTokens(o.Text[:min(len(o.Text), maxText)])
	f.words = f.words[:0]
	for _, part := range [][]analysis.Token{headline, headline, headline, text} {
		f.words = append(f.words, part...)
	}
	all, hit := analysis.ContentWords(f.words), o.Result == sdk.ResultHit
	sure, label := o.Relevance*oneIf(hit), 0.0
	label = sure
	if f.IsSketch() && !o.Marked {
		sure, label = f.sureByLikeness(o, headline, text, all)
	}
	f.Lexicon.read(all, label)
	f.Sure[hash(o.Candidate.URL)] = float32(sure)
	return sure
}

// byModel is the classifier model's score for a few words. It is clamped, since a short text is poor evidence.
func (f *focused) byModel(tokens []analysis.Token) float64 {
	return min(max(f.classifier.Leaning(f.language, tokens)/2, -1.5), 2.5)
}

// shareOnTopic estimates that share of a listing's stories. Only about half of those name the topic in their titles.
func (f *focused) shareOnTopic(lines string) float64 {
	titles, named := 0.3, 0.0
	for line := range strings.Lines(lines) {
		if title := f.Tokens(line); len(title) >= headlineWords {
			lift := f.Lexicon.judge(title)
			titles, named = titles+1, named+oneIf(f.affinity(title) > 0 || lift > 0.5)
		}
	}
	return min(1.3*named/titles, 1)
}

// parentRelevance is the relevance of a link's page, as read has refined it where it saw that page.
func (f *focused) parentRelevance(s sdk.Sighting) float64 {
	if sure, known := f.Sure[hash(s.ParentURL)]; known {
		return float64(sure)
	}
	return s.ParentRelevance
}
