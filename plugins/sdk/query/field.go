package query

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/idna"

	"github.com/furrow/furrow/plugins/sdk/analysis"
)

// Field is the part of an article that a term must stand in.
type Field int

// A term without a field may stand Anywhere in the headline, the standfirst or the text.
const (
	Anywhere Field = iota
	Headline
	Author
	Tag
	Section
	Site
	Language
)

const fieldNames = "headline author tag section site language"

// String is the field's name in a query.
func (f Field) String() string {
	return strings.Split(" "+fieldNames, " ")[f]
}

// IsText is true of the fields that are the article's own words.
func (f Field) IsText() bool { return f <= Headline }

// HasWords is false of the fields that are compared as a whole.
func (f Field) HasWords() bool { return f < Site }

// FieldError is a field that does not exist, or a value that it cannot have. Unlike a stray bracket, it leaves nothing
// that is worth searching for.
type FieldError string

func (e FieldError) Error() string { return string(e) }

func unknownField(name string) FieldError {
	known := strings.ReplaceAll(fieldNames, " ", ":, ") + ":"
	return FieldError(fmt.Sprintf("%.40q is no field: the fields are %s (quote it to look for the words)", name, known))
}

// Article is what a query reads.
type Article struct {
	URL string
	// Language is the code that the tokens were read by.
	Language      string
	Section       string
	Authors, Tags []string
	// Headline and Text are its words. The text begins with the standfirst.
	Headline, Text []analysis.Token
}

// Words gives the tokens of a field that has words. For Anywhere, those are the text's.
func (a *Article) Words(analyzer *analysis.Analyzer, f Field) (tokens []analysis.Token) {
	switch f {
	case Headline:
		return a.Headline
	case Anywhere:
		return a.Text
	}
	for _, value := range map[Field][]string{Author: a.Authors, Tag: a.Tags, Section: {a.Section}}[f] {
		tokens = append(tokens, analyzer.Tokens(value, a.Language)...)
	}
	return tokens
}

// Key is the article's value for a field without words. A term matches if the term's Key is a prefix of it.
func (a *Article) Key(f Field) string {
	if f == Language {
		return languageKey(a.Language)
	}
	parsed, err := url.Parse(a.URL)
	if err != nil {
		return ""
	}
	return siteKey(parsed.Hostname())
}

// Key is the value of a term whose field has no words. It is empty if the field can have no such value.
func (t Term) Key() string {
	if t.Field == Language {
		return languageKey(analysis.LanguageCode(t.Text))
	}
	_, host, hasScheme := strings.Cut(t.Text, "://")
	if !hasScheme {
		host = t.Text
	}
	host, err := idna.Lookup.ToASCII(strings.Trim(host, "./"))
	if err != nil || t.Prefix {
		return ""
	}
	return siteKey(strings.TrimPrefix(host, "www."))
}

func (t Term) holdsOf(a *Article) bool {
	return t.Key() != "" && strings.HasPrefix(a.Key(t.Field), t.Key())
}

// check returns nil unless the field cannot have the term's value.
func (t Term) check() error {
	switch {
	case t.Field.HasWords() || t.Key() != "":
		return nil
	case t.Field == Language:
		return FieldError(fmt.Sprintf("%.40q is not a language code: write it like en or de", t.Text))
	default:
		return FieldError(fmt.Sprintf("%.40q is not a domain: write it like site:example.com", t.Text))
	}
}

// languageKey puts "no" before both written forms of Norwegian, so that a query for "no" matches them.
func languageKey(code string) string {
	switch code {
	case "":
		return ""
	case "nb", "nn":
		return "no." + code + "."
	default:
		return code + "."
	}
}

// siteKey reverses a host's labels, so that a domain's key is a prefix of its subdomains' keys.
func siteKey(host string) string {
	labels := strings.Split(strings.ToLower(host), ".")
	slices.Reverse(labels)
	return strings.Join(labels, ".") + "."
}

// IsIn reports whether the article is in a language, given by its code.
func (a *Article) IsIn(language string) bool {
	return strings.HasPrefix(a.Key(Language), languageKey(language))
}
