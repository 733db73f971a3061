package crawlfile

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/grpc/status"

	"github.com/furrow/furrow/client"
	"github.com/furrow/furrow/client/internal/cli/flags"
	"github.com/furrow/furrow/client/internal/output"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// Settings has the coordinator read the lists that the file names, and returns each crawl's settings.
// It is called once.
func (f *File) Settings(
	ctx context.Context, c *client.Client, say func(string, ...any),
) (all []*furrowv1.CrawlSettings, _ error) {
	for _, crawl := range f.crawls {
		err := crawl.ReadLists(ctx, c, say)
		if _, isOfCall := status.FromError(err); !isOfCall {
			at := crawl.blame([]string{"seeds", "blocklist"}, err.Error())
			return nil, fmt.Errorf("%s: line %d: %s", f.path, at.line, f.hide(err.Error()))
		} else if err != nil {
			return nil, err
		}
		crawl.SeedLabels = append(crawl.SeedLabels, crawl.labels...)
		all = append(all, crawl.CrawlSettings)
	}
	return all, nil
}

// Explain names the line of a mistake that the coordinator has found. It returns any other error as it is.
func (f *File) Explain(err error) error {
	problem := furrowv1.ProblemOf(err)
	place, field, _ := strings.Cut(problem.GetField(), ".")
	var index uint
	if _, notOurs := fmt.Sscanf(place, "crawls[%d]", &index); notOurs != nil || index >= uint(len(f.crawls)) {
		return err
	}
	at := f.crawls[index].blame(flags.OfField(field), problem.GetMessage())
	where := fmt.Sprintf("%s: line %d", f.path, at.line)
	if at.key != "" {
		where += ": " + at.key
	} else if field != "" {
		where += ": " + flags.OfField(field)[0]
	}
	if field == "topic_file" && at.text != "" {
		where += ": " + at.text
	}
	return fmt.Errorf("%s: %s", where, f.hide(output.Problem(problem)))
}

// blame finds the value of one of the keys that a message names, or else their first value, or else the crawl itself.
func (c *crawl) blame(keys []string, message string) value {
	given := slices.DeleteFunc(slices.Clone(c.values), func(v value) bool { return !slices.Contains(keys, v.key) })
	for _, v := range given {
		domain, rest, _ := strings.Cut(v.text, "=")
		isQuoted := func(text string) bool { return text != "" && strings.Contains(message, strconv.Quote(text)) }
		if isQuoted(v.text) || isQuoted(domain) || isQuoted(rest) || strings.Contains(message, v.text+": ") {
			return v
		}
	}
	return append(given, value{line: c.line})[0]
}
