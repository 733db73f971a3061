package ui

import (
	"cmp"
	"fmt"
	"reflect"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/furrow/furrow/plugins/sdk/units"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// count takes a noun whose plural ends in "s".
func count(n int64, noun string) string {
	return units.Number(n) + " " + units.Noun(n, noun)
}

// tally counts the items of a slice.
func tally(list any, noun string) string {
	return count(int64(reflect.ValueOf(list).Len()), noun)
}

func percent(share float64) string {
	return fmt.Sprintf("%.0f%%", 100*share)
}

// sentence leaves a URL or a domain at the start as it is.
func sentence(text string) string {
	firstWord, _, _ := strings.Cut(text, " ")
	if strings.Contains(strings.TrimSuffix(firstWord, "."), ".") {
		return strings.TrimSuffix(text, ".") + "."
	}
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + strings.TrimSuffix(text[size:], ".") + "."
}

// word is the name of an enum's value in lower case.
func word(value fmt.Stringer) string {
	prefixes := strings.NewReplacer("CRAWL_STATE_", "", "REASON_", "", "SOURCE_STATUS_", "", "_", " ")
	return strings.ToLower(prefixes.Replace(value.String()))
}

func day(t *timestamppb.Timestamp) string {
	return t.AsTime().Format("2 Jan 2006")
}

func moment(t *timestamppb.Timestamp) string {
	return t.AsTime().Format("2 Jan 2006, 15:04 UTC")
}

// fromNow needs no time zone, which the server does not know of its user.
func fromNow(t *timestamppb.Timestamp) string {
	gap := time.Since(t.AsTime())
	switch {
	case t == nil:
		return "–"
	case gap >= time.Minute:
		return length(gap) + " ago"
	case gap >= 0:
		return "just now"
	default:
		return "in " + length(-gap)
	}
}

// length is a duration in its largest whole unit.
func length(d time.Duration) string {
	switch {
	case d >= 24*time.Hour:
		return count(int64(d/(24*time.Hour)), "day")
	case d >= time.Hour:
		return count(int64(d/time.Hour), "hour")
	case d >= time.Minute:
		return count(int64(d/time.Minute), "minute")
	default:
		return count(int64(d/time.Second), "second")
	}
}

// stateOf leaves out a detail that only repeats the state.
func stateOf(crawl *furrowv1.Crawl) string {
	if crawl.GetRetryAt() != nil {
		return "Stopped by a fault: the next try is due " + fromNow(crawl.GetRetryAt())
	}
	state, detail := word(crawl.GetState()), crawl.GetStateDetail()
	if fault := crawl.GetStateProblem(); fault != nil {
		detail = withMend(fault)
	}
	if crawl.GetState() == furrowv1.CrawlState_CRAWL_STATE_CANCELLED {
		state = "stopped for good"
	}
	if detail != "" && !strings.HasSuffix(detail, " on request") {
		state += ": " + detail
	}
	return strings.TrimSuffix(sentence(state), ".")
}

// healthOf completes a sentence that begins with the source's name.
func healthOf(source *furrowv1.Source) string {
	switch source.GetHealth() {
	case furrowv1.SourceHealth_SOURCE_HEALTH_FAILING:
		return "cannot be read"
	case furrowv1.SourceHealth_SOURCE_HEALTH_SILENT:
		return "has gone silent"
	case furrowv1.SourceHealth_SOURCE_HEALTH_SHRUNK:
		return "gives shorter texts than usual"
	default:
		return ""
	}
}

func warningsOf(crawl *furrowv1.Crawl) (all []string) {
	for _, p := range crawl.GetProblems() {
		all = append(all, sentence(withMend(p)))
	}
	for _, source := range crawl.GetFlaggedSources() {
		all = append(all, source.GetSite()+" "+healthOf(source)+".")
	}
	return all
}

// published is a source's time, as far as that is known.
func published(source *furrowv1.DigestSource) string {
	switch {
	case source.GetPublishedAt() == nil:
		return "undated"
	case source.GetPublishedTimeKnown():
		return moment(source.GetPublishedAt())
	default:
		return day(source.GetPublishedAt())
	}
}

// purposeOf says in a line what a crawl is about, and whether it is a watch.
func purposeOf(settings *furrowv1.CrawlSettings) string {
	const longest = 160
	builtIn := map[string]string{"agrarian": "farm news", "any": "every article"}
	topic := cmp.Or(settings.GetAbout(), strings.Join(settings.GetKeywords(), ", "),
		builtIn[settings.GetTopic()], settings.GetTopic())
	if settings.GetTopicFile() != "" {
		topic = "that of its topic file"
	}
	if settings.GetMatch() != "" {
		topic = cmp.Or(topic, builtIn["any"]) + " that matches " + settings.GetMatch()
	}
	topic = cmp.Or(topic, builtIn["agrarian"])
	if utf8.RuneCountInString(topic) > longest {
		topic = fmt.Sprintf("%.*s…", longest, topic)
	}
	if settings.GetWatch() {
		return "A watch · Topic: " + topic
	}
	return "A single run · Topic: " + topic
}
