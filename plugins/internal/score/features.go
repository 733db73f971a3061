package score

import (
	"math"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/furrow/furrow/plugins/sdk"
	"github.com/furrow/furrow/plugins/sdk/analysis"
)

// headlineWords is how many words make a link's text a headline rather than a label.
const headlineWords = 3

// featureList gathers a link's features.
type featureList struct {
	features []feature
	// mode says whether the link has a headline, and whether that names the topic. What its other
	// features mean depends on that: a relevant parent says much of a bare link, and little of one
	// whose headline is plainly about something else.
	mode uint64
	// shape is that of its URL.
	shape string
}

// The modes.
const (
	bare = (1 + iota) << 32
	titled
	named
)

// add adds a feature with the same weights in every mode. Its name sets it apart within its kind.
func (l *featureList) add(k *kind, name uint64, value float64) {
	if value != 0 {
		const golden = 0x9E3779B97F4A7C15
		slot := uint32((k.seed + name) * golden >> (64 - slotBits))
		l.features = append(l.features, feature{slot: slot, value: float32(value), prior: &k.prior})
	}
}

// addByMode adds a feature with weights for each mode.
func (l *featureList) addByMode(k *kind, name uint64, value float64) {
	l.add(k, l.mode^name, value)
}

func nameOf(parts ...string) uint64 {
	return uint64(hash(parts...))
}

// wording is the text that a candidate's links give it.
type wording struct {
	// title is the fullest of its anchors, each with the teaser beside it. Without one, it is the URL's slug.
	title    []analysis.Token
	fromSlug bool
	// affinity is the title's.
	affinity float64
	// label is a short anchor.
	label []analysis.Token
	// context is the running text around its links.
	context []analysis.Token
	// url has the words of the whole URL, and name the words of its last segment.
	url, name []analysis.Token
}

func (r *reader) wordingOf(c *sdk.Candidate, a urlParts) (w wording) {
	w.url, w.name = r.Tokens(a.text()), r.Tokens(a.name())
	w.context = r.context[:0]
	labelled := false
	for _, s := range c.Sightings {
		title := r.Tokens(s.Anchor)
		if len(title) < headlineWords && !labelled {
			w.label, labelled = title, true
		}
		// What stands beside "Read more" is its headline. What stands beside a tag's name is another page's.
		sameKey := func(a, b analysis.Token) bool { return a.Key == b.Key }
		isName := len(title) > 0 && slices.EqualFunc(w.name, title, sameKey)
		if beside := r.Tokens(s.Context); s.Place == sdk.PlaceBody {
			w.context = append(w.context, beside...)
		} else if len(beside) >= headlineWords-1 && (!isName || len(title) >= headlineWords) {
			title = append(title, beside...)
		}
		if len(title) > len(w.title) {
			w.title = title
		}
	}
	if len(w.title) < headlineWords && isSlug(path.Base(a.path)) {
		w.title, w.fromSlug = r.Tokens(urlParts{path: path.Base(a.path)}.text()), true
	}
	w.affinity, r.context = r.affinity(w.title), w.context
	return w
}

// features gives a list that is good until the next call.
func (f *focused) features(c *sdk.Candidate) ([]feature, wording) {
	a := urlPartsOf(c)
	w := f.wordingOf(c, a)
	list := featureList{features: f.scratch[:0], mode: bare, shape: a.shape()}
	if len(w.title) >= headlineWords {
		list.mode = titled
		if w.affinity > 0 {
			list.mode = named
		}
	}
	list.addByMode(byBias, 0, 1)
	f.addWording(&list, w)
	f.addParents(&list, c, a, len(w.title) >= headlineWords)
	addKind(&list, c, a, w)
	list.add(byHost, nameOf(a.host), 1)
	list.add(byHostSection, nameOf(a.host, a.section()), 1)
	list.add(byHostShape, nameOf(a.host, list.shape), 1)
	list.addByMode(byUnknownHost, 0, oneIf(!f.Hosts[hash(a.host)]))
	f.scratch = list.features
	return list.features, w
}

func (f *focused) addWording(list *featureList, w wording) {
	list.add(byTitleAffinity, 0, w.affinity)
	inURL := f.affinity(w.url)
	list.add(byURLAffinity, 0, inURL)
	list.add(byContextAffinity, 0, f.affinity(w.context))
	if len(w.title) < headlineWords {
		list.add(byLabelAffinity, 0, max(f.affinity(w.label), inURL))
		list.add(byLabelModel, 0, f.byModel(w.label))
	} else {
		list.addByMode(byTitleModel, 0, f.byModel(w.title))
	}
	list.add(byTopicLabel, 0, oneIf(f.isAllTerms(w.label) || f.isAllTerms(w.name)))
	list.addByMode(byTitleLexicon, 0, f.Lexicon.judge(w.title))
	list.addByMode(byTitleLanguage, 0, f.Lexicon.judgeTitle(w.title))
	list.add(byContextLexicon, 0, f.Lexicon.judge(w.context))
	if matches := f.relativeMatcher.Find(inEnglish(w.title)); len(matches) > 0 {
		// WordNet's terms share a weight, and each branch has its own, which the crawl's outcomes set.
		relative := f.relatives[matches[0].Term]
		list.add(byRelative, 0, 1)
		list.add(byRelativeBranch, nameOf(relative.Keyword), 1)
		list.add(byRelativeBranch, nameOf(relative.Keyword, relative.Branch), 1)
	}
	for _, token := range w.title[:min(len(w.title), 20)] {
		list.add(byTitleWord, token.Key, min(1, 2.5/math.Sqrt(float64(len(w.title)))))
	}
	for _, token := range w.label {
		list.add(byLabelWord, token.Key, 1/float64(len(w.label)))
	}
}

func (f *focused) addParents(list *featureList, c *sdk.Candidate, a urlParts, hasTitle bool) {
	var sure, hub, listing, section, seen float64
	for _, s := range c.Sightings {
		relevance := f.parentRelevance(s)
		if s.Heading != "" {
			list.addByMode(byHeading, nameOf(strings.ToLower(s.Heading)), relevance)
		}
		sure, seen, hub = sure+relevance, seen+s.ParentRelevance, max(hub, f.Hubs.Scores[hash(s.ParentURL)])
		if s.ParentKind == sdk.KindListing {
			listing = max(listing, relevance)
			first := splitURL(s.ParentURL).firstPage()
			section = max(section, oneIf(f.isAllTerms(f.Tokens(first.name()))))
			list.add(byListedOn, nameOf(s.ParentURL), 1)
			list.add(byListedIn, nameOf(first.host, first.path), 1)
		}
	}
	// The sightings are a sample of the inlinks, and show how far to trust their relevance.
	inlinks := float64(max(c.Inlinks, 1))
	relevant := c.InlinkRelevance * (sure + 0.01) / (seen + 0.01)
	if !slices.ContainsFunc(c.Sightings, isChosen) {
		relevant, hub = 0, 0
	}
	share := min(relevant/inlinks, 1)
	list.addByMode(byParents, 0, share)
	list.add(byParentsNoTitle, 0, share*oneIf(!hasTitle))
	list.addByMode(byParentsByShape, nameOf(list.shape), share)
	list.addByMode(byRelevantInlinks, 0, math.Log1p(relevant))
	list.addByMode(bySecondOpinion, 0, share*min(max(relevant-1, 0), 1))
	list.addByMode(byOtherInlinks, 0, math.Log1p(max(inlinks-relevant, 0)))
	list.addByMode(byParentListing, 0, listing)
	list.add(byTopicSection, 0, section)
	list.addByMode(byHub, 0, hub)
	list.addByMode(byHops, 0, float64(min(c.HopsSinceHit, 4)))
	if len(c.Sightings) > 0 {
		first := c.Sightings[0]
		place := uint64(first.Place)<<8 | uint64(first.ParentKind)
		list.addByMode(byPlace, place, 1)
		// The tags, section and author of an on-topic article lead to more like it.
		list.add(byParentsLabel, 0, share*oneIf(!hasTitle && first.Place == sdk.PlaceContent))
		list.addByMode(byParentsByPlace, place, share)
		parent := splitURL(first.ParentURL)
		list.addByMode(byOtherHost, 0, oneIf(parent.host != a.host))
		// The page's own URL with more in its query is the same page, sorted or laid out for print.
		isVariant := parent.host == a.host && parent.path == a.path && strings.HasPrefix(a.query, parent.query)
		list.add(byVariant, 0, oneIf(isVariant))
	}
}

// isChosen is false of a link that a site puts on every page, since it says nothing about the page that it is on.
func isChosen(s sdk.Sighting) bool {
	if s.Place == sdk.PlaceNavigation || s.Place == sdk.PlaceFooter {
		return false
	}
	heading := strings.ToLower(s.Heading)
	inHeading := func(word string) bool { return strings.Contains(heading, word) }
	everywhere := slices.ContainsFunc([]string{"most ", "popular", "trending", "latest", "recent", "top "}, inHeading)
	return !everywhere || s.ParentKind == sdk.KindListing
}

func addKind(list *featureList, c *sdk.Candidate, a urlParts, w wording) {
	places, recent := [16]bool{}, 0.0
	for _, s := range c.Sightings {
		places[s.Place&15] = true
		if !s.Published.IsZero() {
			recent = max(recent, 1/(1+max(time.Since(s.Published).Hours(), 0)/(30*24)))
		}
	}
	index := places[sdk.PlaceFeed] || places[sdk.PlaceSitemap] || places[sdk.PlaceForm]
	list.addByMode(byHeadline, 0, oneIf(len(w.title) >= headlineWords && !w.fromSlug && !index))
	list.add(bySlug, 0, oneIf(isSlug(path.Base(a.path))))
	list.add(byInStory, 0, oneIf(places[sdk.PlaceBody] && a.path != ""))
	list.add(byEntry, 0, oneIf(places[sdk.PlaceFeedEntry] || places[sdk.PlaceSitemapEntry]))
	list.add(byRecent, 0, recent)
	list.add(byFurniture, 0, oneIf(places[sdk.PlaceNavigation] || places[sdk.PlaceFooter]))
	list.add(byIndex, 0, oneIf(index))
	list.add(byUtility, 0, oneIf(isUtilityPage(a) || isRearranged(a) || isMistyped(a)))
	list.add(byDownload, 0, oneIf(isDownload(a.path)))
	list.addByMode(byShape, nameOf(list.shape), 1)
	if folder, _, _ := strings.Cut(a.path, "/"); !isSlug(folder) {
		list.add(byFolder, nameOf(folder), 1)
	}
	for pair := range strings.FieldsFuncSeq(a.query, func(r rune) bool { return r == '&' }) {
		name, _, _ := strings.Cut(pair, "=")
		list.add(byParameter, nameOf(name), 1)
	}
}
