package crawlfile

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/dynamicpb"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/furrow/furrow/client/internal/cli/flags"
	"github.com/furrow/furrow/client/internal/output"
	"github.com/furrow/furrow/plugins/sdk/units"
	"github.com/furrow/furrow/plugins/sdk/yamlfile"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// The indents of a crawl's keys, and of what stands under a key.
const (
	keyIndent   = "    "
	valueIndent = keyIndent + "  "
)

// keptNote follows the name of a secret.
const keptNote = "  # as stored"

// Format writes the file that gives crawls these settings.
func Format(crawls []*furrowv1.CrawlSettings) string {
	if len(crawls) == 0 {
		return "crawls: []\n"
	}
	var file strings.Builder
	file.WriteString("crawls:\n")
	for _, crawl := range crawls {
		indent := "  - "
		for _, e := range entriesOf(crawl) {
			file.WriteString(indent + e.key + ":")
			for _, item := range e.items {
				if takesList(e.key) && e.key != "match" && e.key != "also" {
					file.WriteString("\n" + valueIndent + "-")
				}
				file.WriteString(" " + item)
			}
			file.WriteString("\n")
			indent = keyIndent
		}
	}
	return file.String()
}

// entry is a key with its values, in YAML.
type entry struct {
	key   string
	items []string
}

// entries keeps keys in the order in which they were first added.
type entries []*entry

func (list *entries) add(key, item string) {
	i := slices.IndexFunc(*list, func(e *entry) bool { return e.key == key })
	if i < 0 {
		i, *list = len(*list), append(*list, &entry{key: key})
	}
	(*list)[i].items = append((*list)[i].items, item)
}

func quote(text string) string { return yamlfile.Quote(yamlfile.Escape(text)) }

// entriesOf goes by the fields of the settings, so a new field needs no code here.
func entriesOf(s *furrowv1.CrawlSettings) (list entries) {
	eachValue(s, func(field, text string) {
		switch field {
		case "seeds", "since_age":
		case "topic_file":
			list.add("topic", yamlfile.Block(strings.TrimRight(text, "\r\n")+"\n", valueIndent))
		case "keywords":
			list.add(field, quote(units.ListItem(text)))
		case "since":
			if s.GetSinceAge() != nil {
				text = units.Duration(s.GetSinceAge().AsDuration())
			}
			list.add(field, text)
		default:
			list.add(flags.OfField(field)[0], quote(text))
		}
	})
	for _, rule := range s.GetSites() {
		eachValue(rule, func(field, text string) {
			switch {
			case field == "domain":
			case field == "withheld" && text == keptCookies:
				list.add("site-cookies", quote(rule.GetDomain())+keptNote)
			case field == "withheld":
				list.add("site-header", quote(rule.GetDomain()+"="+text)+keptNote)
			default:
				list.add(flags.OfField("sites." + field)[0], quote(rule.GetDomain()+"="+text))
			}
		})
	}
	list.addSeeds(s)
	return list
}

func (list *entries) addSeeds(s *furrowv1.CrawlSettings) {
	labels := map[string]map[string]string{}
	for _, labelled := range s.GetSeedLabels() {
		labels[labelled.GetSeed()] = labelled.GetLabels()
	}
	add := func(seed string) {
		item := quote(seed)
		if len(labels[seed]) > 0 {
			item = "url: " + item + "\n" + valueIndent + "  labels:"
		}
		for _, name := range slices.Sorted(maps.Keys(labels[seed])) {
			item += fmt.Sprintf("\n%s    %s: %s", valueIndent, yamlfile.Quote(name), yamlfile.Quote(labels[seed][name]))
		}
		list.add("seed", item)
		delete(labels, seed)
	}
	for _, seed := range s.GetSeeds() {
		add(seed)
	}
	for _, seed := range slices.Sorted(maps.Keys(labels)) { // in a difference, those of which only the labels change
		add(seed)
	}
}

// eachValue gives the values and list items that are set, as their flags take them. It leaves out those with fields.
func eachValue(message proto.Message, each func(field, text string)) {
	m := message.ProtoReflect()
	for i := range m.Descriptor().Fields().Len() {
		field := m.Descriptor().Fields().Get(i)
		if !m.Has(field) || field.IsMap() {
			continue
		}
		give := func(v protoreflect.Value) {
			if text := textOf(field, v); text != "" {
				each(string(field.Name()), text)
			}
		}
		if !field.IsList() {
			give(m.Get(field))
			continue
		}
		for list, j := m.Get(field).List(), 0; j < list.Len(); j++ {
			give(list.Get(j))
		}
	}
}

func textOf(field protoreflect.FieldDescriptor, v protoreflect.Value) string {
	if field.Enum() != nil {
		return output.Word(dynamicpb.NewEnumType(field.Enum()).New(v.Enum()))
	}
	if field.Message() == nil {
		return v.String()
	}
	switch inner := v.Message().Interface().(type) {
	case *durationpb.Duration:
		return units.Duration(inner.AsDuration())
	case *timestamppb.Timestamp:
		return strings.TrimSuffix(inner.AsTime().Format(time.RFC3339Nano), "T00:00:00Z")
	default:
		return ""
	}
}
