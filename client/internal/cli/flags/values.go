// Package flags turns flags into the fields of requests.
package flags

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/furrow/furrow/client/internal/output"
	"github.com/furrow/furrow/client/internal/userfile"
	"github.com/furrow/furrow/plugins/sdk/units"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// The functions below make flags that write straight into a request, and leave its field unset unless given.

func intoInt[T int32 | int64](field **T) func(string) error {
	return func(text string) error {
		n, err := strconv.ParseInt(strings.TrimSpace(text), 10, 64)
		if err != nil || int64(T(n)) != n {
			return errors.New("expected a whole number")
		}
		*field = new(T(n))
		return nil
	}
}

// intoSize reads bytes, with or without a unit such as MiB.
func intoSize(field **int64) func(string) error {
	return func(text string) error {
		size, err := units.ParseSize(text)
		if err != nil {
			return err
		}
		if size == 0 {
			return errors.New("expected a size above zero, such as 500KiB or 16MiB")
		}
		*field = &size
		return nil
	}
}

// IntoText takes any text.
func IntoText(field **string) func(string) error {
	return func(text string) error {
		*field = &text
		return nil
	}
}

func intoBool(field **bool) func(string) error {
	return func(text string) error {
		value, err := strconv.ParseBool(text)
		*field = &value
		return err
	}
}

// IntoDuration also knows days and weeks.
func IntoDuration(field **durationpb.Duration) func(string) error {
	return func(text string) error {
		d, err := units.ParseDuration(text)
		*field = durationpb.New(d)
		return err
	}
}

// IntoTime takes a date, a time or an age.
func IntoTime(field **timestamppb.Timestamp) func(string) error {
	return func(text string) error {
		t, err := units.ParseTime(text, time.Now())
		if err != nil {
			return err
		}
		*field = timestamppb.New(t)
		return nil
	}
}

// choice is an enum of the API.
type choice interface {
	~int32
	protoreflect.Enum
}

// AddChoice adds a flag that takes the values of an enum, as output.Word spells them.
func AddChoice[E choice](cmd *cobra.Command, name string, field *E, usage string) {
	cmd.Flags().Func(name, usage, intoChoice(field))
	CompleteWith(cmd, name, choices[E]()...)
}

// choices leaves out the first value, which stands for none. The others are numbered without gaps.
func choices[E choice]() (words []string) {
	for number := 1; number < E(0).Descriptor().Values().Len(); number++ {
		words = append(words, output.Word(E(number)))
	}
	return words
}

func intoChoice[E choice](field *E) func(string) error {
	return func(text string) error {
		*field = E(1 + slices.Index(choices[E](), strings.ToLower(text)))
		if *field == 0 {
			return errors.New("expected " + strings.Join(choices[E](), " or "))
		}
		return nil
	}
}

// AddTopic adds --topic and --keywords.
func AddTopic(cmd *cobra.Command, s *furrowv1.CrawlSettings) {
	cmd.Flags().Var(&TopicValue{Settings: s}, "topic", "agrarian (the default), any, or a topic file")
	builtIn := cobra.FixedCompletions([]string{"agrarian", "any"}, cobra.ShellCompDirectiveDefault)
	_ = cmd.RegisterFlagCompletionFunc("topic", builtIn)
	cmd.Flags().Func("keywords", "the topic as `words` and phrases, separated by commas", func(text string) error {
		keywords := units.SplitList(text)
		if keywords == nil {
			keywords = []string{""} // the coordinator refuses this, where none would mean the default topic
		}
		s.Keywords = append(s.Keywords, keywords...)
		return nil
	})
	cmd.MarkFlagsMutuallyExclusive("topic", "keywords")
}

// AddMatch adds --about, --match and --also as parts of the topic.
func AddMatch(cmd *cobra.Command, s *furrowv1.CrawlSettings) {
	cmd.Flags().Func("about", "the topic as a `sentence`, alone or beside --keywords", IntoText(&s.About))
	cmd.MarkFlagsMutuallyExclusive("topic", "about")
	const match = "a `query` that every article must match, alone or beside the topic: '(cow OR cattle) -recipe'"
	cmd.Flags().Func("match", match, intoQuery(&s.Match, "AND"))
	const also = "a `query` whose every match is delivered, on topic or not: '=Elders OR GrainCorp'"
	cmd.Flags().Func("also", also, intoQuery(&s.Also, "OR"))
}

// intoQuery joins the queries of a flag that is repeated.
func intoQuery(target **string, operator string) func(string) error {
	return func(text string) error {
		if *target != nil && **target != "" && text != "" {
			text = fmt.Sprintf("(%s) %s (%s)", **target, operator, text)
		}
		return IntoText(target)(text)
	}
}

// TopicValue reads a topic file here, since a coordinator opens no path that a client names.
type TopicValue struct {
	Settings *furrowv1.CrawlSettings
	given    string
}

func (v *TopicValue) String() string { return v.given }

// Type is what the help shows.
func (v *TopicValue) Type() string { return "name|file" }

// IsTopicFile tells a file from the name of a built-in topic. As a file, the text would be at path.
func IsTopicFile(text, path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir() && text != "agrarian" && text != "any" || strings.ContainsAny(text, "./\\")
}

// Set takes the name of a built-in topic, or a path.
func (v *TopicValue) Set(text string) (err error) {
	v.given, v.Settings.Topic, v.Settings.TopicFile = text, "", ""
	if IsTopicFile(text, text) {
		v.Settings.TopicFile, err = userfile.ReadText(text)
		if err == nil && v.Settings.GetTopicFile() == "" {
			err = errors.New("the file is empty: a topic needs at least a list of terms")
		}
		return err
	}
	v.Settings.Topic = text
	return nil
}
