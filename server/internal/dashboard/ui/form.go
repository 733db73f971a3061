package ui

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// form is some of a crawl's settings as inputs.
type form struct {
	Sections []*section
}

type section struct {
	Title  string
	Folded bool
	Inputs []*input
}

type input struct {
	field
	// Type is that of the HTML element.
	Type, Value string
	// Was is the digest of the value that the form began with. Only what the user changes is sent to the API,
	// so a default stays a default, and what someone else has changed meanwhile stands.
	Was     string
	Invalid bool
}

func digest(value string) string {
	sum := sha256.Sum256([]byte(strings.TrimSpace(strings.ReplaceAll(value, "\r\n", "\n"))))
	return hex.EncodeToString(sum[:8])
}

func newForm(settings *furrowv1.CrawlSettings, groups ...group) *form {
	f := &form{}
	for _, g := range groups {
		s := &section{Title: g.Title, Folded: g.Folded}
		for _, described := range g.Fields {
			value := formatSetting(settings, described)
			if len(described.Options) > 0 && !slices.ContainsFunc(described.Options, func(o option) bool {
				return o.Value == value
			}) { // such as a topic of another classifier
				described.Options = append(described.Options, option{value, value})
			}
			s.Folded = s.Folded && (described.Name != "topic_file" || value == "") // a topic is never hidden
			s.Inputs = append(s.Inputs, &input{
				field: described,
				Type:  inputType(described),
				Value: value,
				Was:   digest(value),
			})
		}
		f.Sections = append(f.Sections, s)
	}
	return f
}

// read takes in what was sent. It returns the settings that were changed, and the names of those that were emptied.
func (f *form) read(r *request) (changed *furrowv1.CrawlSettings, emptied []string, err error) {
	changed = &furrowv1.CrawlSettings{}
	for _, s := range f.Sections {
		for _, in := range s.Inputs {
			if !r.Form.Has("was."+in.Name) && !r.Form.Has(in.Name) {
				continue
			}
			in.Value, in.Was = r.text(in.Name), r.value("was."+in.Name)
			switch {
			case digest(in.Value) == in.Was:
			case strings.TrimSpace(in.Value) == "":
				emptied = append(emptied, in.Name)
			case in.Name == "seeds":
				changed.Seeds = splitSeeds(in.Value)
			default:
				err = cmp.Or(err, parseSetting(changed, in.field, in.Value))
			}
		}
	}
	return changed, emptied, err
}

// blame marks the input that an error names.
func (f *form) blame(err error) {
	name := furrowv1.ProblemOf(err).GetField()
	if status.Code(err) == codes.AlreadyExists {
		name = "name"
	}
	for _, s := range f.Sections {
		for _, in := range s.Inputs {
			if in.Name == name {
				in.Invalid, s.Folded = true, false
			}
		}
	}
}
