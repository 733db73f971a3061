package score

import (
	"math"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/furrow/furrow/plugins/internal/words"
	"github.com/furrow/furrow/plugins/sdk"
)

type triple = [questions]float32

// priors holds each kind of feature: its assumed weight for the three
// questions, and the variance of each. The topic enters as the affinities.
var priors = map[string]*prior{
	"bias": {triple{-1, -2.5, -2.5}, triple{1, 1, 0.5}},

	// What the link's words say of the topic.
	"title affinity":   {triple{0, 7, 0}, triple{0, 4, 0}},
	"url affinity":     {triple{0, 2, 0}, triple{0, 2, 0}},
	"context affinity": {triple{0, 0.7, 0}, triple{0, 1, 0}},
	"title lexicon":    {triple{0, 2, 0}, triple{0, 1, 0}},
	"context lexicon":  {triple{0, 0, 0}, triple{0, 0.3, 0}},
	"title language":   {triple{0, 2, 0}, triple{0, 1, 0}},
	"relative":         {triple{0, 1.5, 0.5}, triple{0, 1, 0.5}},
	"relative branch":  {triple{}, triple{0, 1.5, 0}},
	"title word":       {triple{}, triple{0, 0.7, 0}},
	"label affinity":   {triple{0, 0, 5}, triple{0, 0, 2}},
	"label word":       {triple{}, triple{1, 0.3, 0.3}},

	// Who links to it.
	"parents":           {triple{0, 0.7, 1.5}, triple{0, 1, 1}},
	"parents, no title": {triple{0, 1.8, 0}, triple{0, 1, 0}},
	"relevant inlinks":  {triple{0, 0.5, 0.3}, triple{0, 0.5, 0.3}},
	"other inlinks":     {triple{0, -0.3, -0.3}, triple{0.1, 0.5, 0.3}},
	"hub":               {triple{0, 0.2, 0.5}, triple{0, 0.1, 0.3}},
	"hops":              {triple{0, -0.2, -0.3}, triple{0, 0.05, 0.05}},
	"parent listing":    {triple{0, 3, 3}, triple{0, 2, 1}},
	"listed on":         {triple{}, triple{0, 1.5, 0}},
	"heading":           {triple{}, triple{0, 0.7, 0}},
	"second opinion":    {triple{0, 1, 0}, triple{0, 2, 0}},
	"parents, label":    {triple{0, 0, 2.5}, triple{0, 0, 0.5}},
	"parents, by shape": {triple{}, triple{0, 0.3, 1.5}},
	"parents, by place": {triple{}, triple{0, 0.5, 0.5}},
	"place":             {triple{}, triple{1, 0.2, 0.3}},

	// What kind of page it looks like.
	"headline":  {triple{3, 0, -2}, triple{1, 0.5, 1}},
	"slug":      {triple{1.5, 0, -1}, triple{1, 0, 1}},
	"in story":  {triple{2, 0, 0}, triple{1, 0, 0}},
	"entry":     {triple{2.5, 0, 0}, triple{1, 0.3, 0}},
	"recent":    {triple{0.3, 0.3, 0.5}, triple{0.01, 0.01, 0.01}},
	"furniture": {triple{-1.5, 0, 0}, triple{1, 0.3, 0.3}},
	"index":     {triple{-6, 0, 1}, triple{0.1, 0, 0.5}},
	"chore":     {triple{-4, 0, -6}, triple{1, 0, 0.5}},
	"variant":   {triple{-2, 0, 0}, triple{2, 0, 0}},
	"download":  {triple{-8, 0, -4}, triple{1, 0, 0.5}},
	"shape":     {triple{}, triple{2, 0.05, 0.3}},
	"folder":    {triple{}, triple{2, 0.1, 0.5}},
	"parameter": {triple{}, triple{3, 0, 0.5}},

	// Where it is, which gives the yield of its host and section.
	"host":         {triple{}, triple{0.2, 0.05, 0.3}},
	"host section": {triple{}, triple{0.5, 0.1, 0.1}},
	"host shape":   {triple{}, triple{1, 0, 0.3}},
	"other host":   {triple{}, triple{0.3, 0.3, 0.3}},
	"unknown host": {triple{0, 0.3, 0.7}, triple{0, 0.05, 0.05}},
}

// headlineWords is how many words make a link's text a headline rather than a label.
const headlineWords = 3

// featureList gathers a link's features.
type featureList struct {
	features []feature
	// mode says whether the link has a headline, and whether that names the topic. What its other
	// features mean depends on that: a relevant parent says much of a bare link, and little of one
	// whose headline is plainly about something else.
	mode string
}

// add adds a feature with the same weights in every mode.
func (l *featureList) add(kind, name string, value float64) {
	if value != 0 {
		l.features = append(l.features, feature{slot: hash(kind, name) % (1 << slotBits), value: float32(value), prior: priors[kind]})
	}
}

// addByMode adds a feature with weights for each mode.
func (l *featureList) addByMode(kind, name string, value float64) {
	l.add(kind, l.mode+name, value)
}

// wording is the text that a candidate's links give it.
type wording struct {
	// title is the fullest of its anchors, each with the teaser beside it. Without one, it is the URL's slug.
	title    []words.Token
	fromSlug bool
	// label is a short anchor.
	label []words.Token
	// context is the running text around its links.
	context []words.Token
	url     []words.Token
}

func (r *reader) wordingOf(c *sdk.Candidate, a address) (w wording) {
	w.url = r.Tokens(a.text())
	for _, s := range c.Sightings {
		title := r.Tokens(s.Anchor)
		if len(title) < headlineWords && w.label == nil {
			w.label = title
		}
		if beside := r.Tokens(s.Context); s.Place == sdk.PlaceBody {
			w.context = append(w.context, beside...)
		} else if len(beside) >= headlineWords-1 {
			title = append(title[:len(title):len(title)], beside...)
		}
		if len(title) > len(w.title) {
			w.title = title
		}
	}
	if len(w.title) < headlineWords && isSlug(path.Base(a.path)) {
		w.title, w.fromSlug = r.Tokens(address{path: path.Base(a.path)}.text()), true
	}
	return w
}

func (f *focused) features(c *sdk.Candidate) ([]feature, wording) {
	a := addressOf(c)
	w := f.wordingOf(c, a)
	list := featureList{features: make([]feature, 0, 48), mode: "bare "}
	if len(w.title) >= headlineWords {
		list.mode = map[bool]string{true: "named ", false: "other "}[f.affinity(w.title) > 0]
	}
	list.addByMode("bias", "", 1)
	f.addWording(&list, w)
	f.addParents(&list, c, a, len(w.title) >= headlineWords)
	addKind(&list, c, a, w)
	list.add("host", a.host, 1)
	list.add("host section", a.host+"/"+a.section(), 1)
	list.add("host shape", a.host+"/"+a.shape(), 1)
	list.addByMode("unknown host", "", oneIf(!f.Hosts[hash(a.host)]))
	return list.features, w
}

func (f *focused) addWording(list *featureList, w wording) {
	list.add("title affinity", "", f.affinity(w.title))
	list.add("url affinity", "", f.affinity(w.url))
	list.add("context affinity", "", f.affinity(w.context))
	if len(w.title) < headlineWords {
		list.add("label affinity", "", max(f.affinity(w.label), f.affinity(w.url)))
	}
	list.addByMode("title lexicon", "", f.Lexicon.judge(w.title))
	list.addByMode("title language", "", f.Lexicon.judgeTitle(w.title))
	list.add("context lexicon", "", f.Lexicon.judge(w.context))
	if matches := f.relativeMatcher.Find(w.title); len(matches) > 0 {
		// WordNet's terms share a weight, and each branch has its own, which the crawl's outcomes set.
		relative := f.relatives[matches[0].Term]
		list.add("relative", "", 1)
		list.add("relative branch", relative.Keyword, 1)
		list.add("relative branch", relative.Keyword+"/"+relative.Branch, 1)
	}
	for _, token := range w.title[:min(len(w.title), 20)] {
		list.add("title word", token.Stem, min(1, 2.5/math.Sqrt(float64(len(w.title)))))
	}
	for _, token := range w.label {
		list.add("label word", token.Stem, 1/float64(len(w.label)))
	}
}

func (f *focused) addParents(list *featureList, c *sdk.Candidate, a address, titled bool) {
	var sure, hub, listing, seen float64
	for _, s := range c.Sightings {
		relevance := f.sureness(s)
		if s.Heading != "" {
			list.addByMode("heading", strings.ToLower(s.Heading), relevance)
		}
		sure, seen, hub = sure+relevance, seen+s.ParentRelevance, max(hub, f.Hubs.Scores[hash(s.ParentURL)])
		if s.ParentKind == sdk.KindListing {
			listing = max(listing, relevance)
			list.add("listed on", s.ParentURL, 1)
		}
	}
	// The sightings are a sample of the inlinks, and show how far to trust their relevance.
	inlinks := float64(max(c.Inlinks, 1))
	relevant := c.InlinkRelevance * (sure + 0.01) / (seen + 0.01)
	if !slices.ContainsFunc(c.Sightings, isChosen) {
		relevant, hub = 0, 0
	}
	share := min(relevant/inlinks, 1)
	list.addByMode("parents", "", share)
	list.add("parents, no title", "", share*oneIf(!titled))
	list.addByMode("parents, by shape", a.shape(), share)
	list.addByMode("relevant inlinks", "", math.Log1p(relevant))
	list.addByMode("second opinion", "", share*min(max(relevant-1, 0), 1))
	list.addByMode("other inlinks", "", math.Log1p(max(inlinks-relevant, 0)))
	list.addByMode("parent listing", "", listing)
	list.addByMode("hub", "", hub)
	list.addByMode("hops", "", float64(min(c.HopsSinceHit, 4)))
	if len(c.Sightings) > 0 {
		first := c.Sightings[0]
		place := strconv.Itoa(int(first.Place)) + "/" + strconv.Itoa(int(first.ParentKind))
		list.addByMode("place", place, 1)
		// The tags, section and author of an on-topic article lead to more like it.
		list.add("parents, label", "", share*oneIf(!titled && first.Place == sdk.PlaceContent))
		list.addByMode("parents, by place", place, share)
		parent := parseAddress(first.ParentURL)
		list.addByMode("other host", "", oneIf(parent.host != a.host))
		// The page's own address with more in its query is the same page, sorted or laid out for print.
		list.add("variant", "", oneIf(parent.host == a.host && parent.path == a.path && strings.HasPrefix(a.query, parent.query)))
	}
}

// isChosen is false of a link that a site puts on every page, which says nothing of the pages that carry it.
func isChosen(s sdk.Sighting) bool {
	heading := strings.ToLower(s.Heading)
	everywhere := slices.ContainsFunc([]string{"most ", "popular", "trending", "latest", "recent", "top "}, func(word string) bool { return strings.Contains(heading, word) })
	return s.Place != sdk.PlaceNavigation && s.Place != sdk.PlaceFooter && (!everywhere || s.ParentKind == sdk.KindListing)
}

func addKind(list *featureList, c *sdk.Candidate, a address, w wording) {
	places, recent := map[sdk.Place]bool{}, 0.0
	for _, s := range c.Sightings {
		if places[s.Place] = true; !s.Published.IsZero() {
			recent = max(recent, 1/(1+max(time.Since(s.Published).Hours(), 0)/(30*24)))
		}
	}
	index := places[sdk.PlaceFeed] || places[sdk.PlaceSitemap] || places[sdk.PlaceForm]
	list.addByMode("headline", "", oneIf(len(w.title) >= headlineWords && !w.fromSlug && !index))
	list.add("slug", "", oneIf(isSlug(path.Base(a.path))))
	list.add("in story", "", oneIf(places[sdk.PlaceBody] && a.path != ""))
	list.add("entry", "", oneIf(places[sdk.PlaceFeedEntry] || places[sdk.PlaceSitemapEntry]))
	list.add("recent", "", recent)
	list.add("furniture", "", oneIf(places[sdk.PlaceNavigation] || places[sdk.PlaceFooter]))
	list.add("index", "", oneIf(index))
	list.add("chore", "", oneIf(isChore(a)))
	list.add("download", "", oneIf(isDownload(a.path)))
	list.addByMode("shape", a.shape(), 1)
	if folder, _, _ := strings.Cut(a.path, "/"); !isSlug(folder) {
		list.add("folder", folder, 1)
	}
	for pair := range strings.FieldsFuncSeq(a.query, func(r rune) bool { return r == '&' }) {
		name, _, _ := strings.Cut(pair, "=")
		list.add("parameter", name, 1)
	}
}

// isChore is true of the addresses that sites have for their visitors' errands.
func isChore(a address) bool {
	for part := range strings.FieldsFuncSeq(strings.ToLower(a.path+"/"+a.query), func(r rune) bool { return strings.ContainsRune("/&=.", r) }) {
		switch part {
		case "login", "signin", "sign-in", "logout", "register", "signup", "account", "subscribe", "cart", "checkout", "print", "share", "sharer",
			"comments", "replytocom", "privacy", "privacy-policy", "terms", "cookies", "contact", "contact-us", "about", "about-us", "advertise", "edit":
			return true
		}
	}
	return false
}

func isDownload(file string) bool {
	switch strings.ToLower(path.Ext(file)) {
	case ".jpg", ".jpeg", ".png", ".gif", ".webp", ".svg", ".mp3", ".mp4", ".mov", ".pdf", ".zip", ".doc", ".docx", ".xls", ".xlsx", ".ics", ".css", ".js":
		return true
	}
	return false
}
