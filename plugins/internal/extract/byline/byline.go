// Package byline finds the names of a story's authors.
package byline

import (
	"slices"
	"strings"

	"github.com/furrow/furrow/plugins/internal/extract/body"
	"github.com/furrow/furrow/plugins/internal/extract/credit"
	"github.com/furrow/furrow/plugins/internal/extract/metadata"
	"github.com/furrow/furrow/plugins/internal/extract/outline"
	"github.com/furrow/furrow/plugins/internal/extract/textutil"
)

// finder holds the inputs of one search.
type finder struct {
	doc    *outline.Outline
	meta   *metadata.Metadata
	story  *body.Story
	locale string
}

// Authors gives the names in the bylines that a topic's selector found, or else those that the page gives.
func Authors(
	doc *outline.Outline, meta *metadata.Metadata, story *body.Story, locale string, selected []string,
) []string {
	if names := authorsIn(meta, selected); len(names) > 0 {
		return names
	}
	return (&finder{doc, meta, story, locale}).authors()
}

// authors takes the names in the metadata, unless the page's byline says more or something else.
// Metadata often names the publisher, or whoever uploaded the story or built the site.
func (f *finder) authors() []string {
	declared := structuredAuthors(f.meta)
	isStructured := len(declared) > 0
	if !isStructured {
		declared = taggedAuthors(f.meta)
	}
	if len(declared) == 0 {
		return f.undeclaredAuthors()
	}
	isPerson := strings.Contains(declared[0], " ") && !f.meta.Site.IsName(declared[0])
	isShown, isFollowed := findName(f.doc, f.story, declared[len(declared)-1])
	if isPerson && isShown && !isFollowed {
		return declared
	}
	shown := f.shownAuthors(isPerson && isStructured) // a person in JSON-LD is seldom wrong
	switch {
	case len(shown) == 0 || f.meta.Site.IsName(shown[0]):
		return declared
	case !isStructured && !isShown && len(shown) == 1 && !sharesName(shown, declared):
		return shown
	case slices.ContainsFunc(shown, func(name string) bool { return !credit.LooksPersonal(name) }):
		return declared
	case !isPerson, !sharesName(shown, declared) && !isShown:
		return shown
	case len(shown) > len(declared) && sharesName(shown, declared) && sharesName(shown, declared[len(declared)-1:]):
		return shown
	}
	return declared
}

// undeclaredAuthors is for a page whose metadata names no author. Its last resort is an author tag with the site's
// name, as on a blog that is named after its writer.
func (f *finder) undeclaredAuthors() []string {
	if shown := f.shownAuthors(false); len(shown) > 0 {
		return shown
	}
	for _, bylines := range [][]string{f.nameBesideDate(), agencyCredit(f.doc, f.story), f.meta.Tags["author"]} {
		if names := authorsIn(f.meta, bylines); len(names) > 0 {
			return names
		}
	}
	return nil
}

func structuredAuthors(meta *metadata.Metadata) []string {
	for _, of := range []metadata.Object{meta.Article, meta.Work, meta.WebPage} {
		if names := authorsIn(meta, meta.Values(of, "author", "name")); len(names) > 0 {
			return names
		}
	}
	return nil
}

func taggedAuthors(meta *metadata.Metadata) []string {
	var bylines []string
	for _, name := range []string{"author", "article:author", "parsely-author", "dc.creator", "byl"} {
		bylines = append(bylines, meta.Tags[name]...)
	}
	for _, name := range []string{"citation_author", "dcterms.creator", "sailthru.author", "cxenseparse:author"} {
		if len(bylines) == 0 {
			bylines = slices.Clone(meta.Tags[name])
		}
	}
	// Link previews show pairs of a label and a value.
	if len(bylines) == 0 && credit.IsByLabel(meta.Tag("twitter:label1")) {
		bylines = []string{meta.Tag("twitter:data1")}
	}
	return authorsIn(meta, slices.DeleteFunc(bylines, meta.Site.IsName))
}

// findName looks for a name near the story, and says whether another seems to follow it.
func findName(doc *outline.Outline, story *body.Story, name string) (isShown, isFollowed bool) {
	near := story.Near()
	_, after, isShown := strings.Cut(doc.Text[max(near.From, 0):max(min(near.To, len(doc.Text)), 0)], name)
	return isShown, textutil.HasAnyPrefix(after, ", ", " and ", " And ", " & ", " und ", " et ")
}

// sharesName goes by last names, since first ones are shortened and middle ones left out.
func sharesName(some, others []string) bool {
	last := func(name string) string { return textutil.NameKey(name[strings.LastIndexByte(name, ' ')+1:]) }
	return slices.ContainsFunc(some, func(name string) bool { return last(name) == last(others[0]) })
}

// authorsIn cuts bylines into names. The site's name after a person's, in one byline, is an affiliation.
func authorsIn(meta *metadata.Metadata, bylines []string) []string {
	names := namesIn(bylines)
	if len(names) == 0 {
		return nil
	}
	first := names[0]
	return slices.DeleteFunc(names, func(name string) bool {
		return name != first && meta.Site.IsName(name) && !slices.Contains(bylines, name)
	})
}

// maxAgencyCredit is the most bytes of a credit such as "dpa/AFP".
const maxAgencyCredit = 30

// agencyCredit reads the brackets in which a wire story names its agency: "LONDON (Reuters) - " at its start,
// or "(dpa/AFP)" at its end.
func agencyCredit(doc *outline.Outline, story *body.Story) []string {
	if len(story.Body) == 0 {
		return nil
	}
	_, opening, _ := strings.Cut(textutil.Clip(doc.BlockText(story.Body[0]), 60), "(")
	opening, rest, _ := strings.Cut(opening, ")")
	if textutil.HasAnyPrefix(rest, " -", " –", " —") && namesAgency(opening) {
		return []string{opening}
	}
	last := textutil.ClipStart(doc.BlockText(story.Last()), 2*maxAgencyCredit)
	at := strings.LastIndexByte(last, '(')
	closing, isBracketed := strings.CutSuffix(last[at+1:], ")")
	if isBracketed && textutil.EndsLikeSentence(last[:max(at, 0)]) && namesAgency(closing) ||
		at < 0 && namesAgency(last) {
		return []string{closing}
	}
	return nil
}

// namesAgency allows for the initials of an editor beside the agency's name.
func namesAgency(credit string) bool {
	parts := strings.FieldsFunc(strings.ToLower(credit), func(r rune) bool { return r == '/' || r == ',' })
	return len(credit) <= maxAgencyCredit && slices.ContainsFunc(parts, func(part string) bool {
		switch strings.TrimSpace(part) {
		case "reuters", "ap", "afp", "bloomberg", "upi", "aap", "pti", "ians", "xinhua", "kyodo", "yonhap", "tass",
			"dpa", "epd", "kna", "sid", "apa", "sda", "ansa", "efe", "europa press",
			"lusa", "anp", "belga", "pap", "čtk":
			return true
		}
		return false
	})
}
