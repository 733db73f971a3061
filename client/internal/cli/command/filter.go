package command

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/furrow/furrow/client/internal/cli/flags"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// AddFilterFlags adds the flags that choose articles.
func (e *Env) AddFilterFlags(cmd *cobra.Command) *furrowv1.ArticleFilter {
	filter, set := &furrowv1.ArticleFilter{}, cmd.Flags()
	e.AddCrawlFlag(cmd, &filter.Crawl, "only those of this crawl")
	set.Func("category", "only those of this `category`", intoCondition(&filter.Category))
	set.Func("site", "only those of this `site`", intoCondition(&filter.Site))
	set.Func("language", "only those in this language, by its `code`, such as de", intoCondition(&filter.Language))
	set.Func("label", "only those whose source has this label, as `name=value`; may be repeated", intoLabels(filter))
	set.Func("since", "only those published from this `date` or age on, such as 2026-03-01 or 7d",
		flags.IntoTime(&filter.Since))
	set.Func("until", "only those published before this `date` or age", flags.IntoTime(&filter.Until))
	set.Float64Var(&filter.MinRelevance, "min-relevance", 0, "only those of at least this relevance, from 0 to 1")
	set.Func("match", "only those that match this `query`, in the syntax of furrow search",
		intoCondition(&filter.Match))
	set.Func("story", "only those of one story, by its `id` or that of any of its articles",
		intoCondition(&filter.Story))
	set.BoolVar(&filter.FirstReports, "first-reports", false, "only the first article to arrive of each story")
	set.BoolVar(&filter.IncludeDuplicates, "duplicates", false, "also the copies of other articles")
	return filter
}

// intoCondition refuses an empty value, such as an unset shell variable gives, since it would let everything through.
func intoCondition(condition *string) func(string) error {
	return func(text string) error {
		if strings.TrimSpace(text) == "" {
			return errors.New("it is empty, which would let every article through: give a value, or leave the flag out")
		}
		*condition = text
		return nil
	}
}

func intoLabels(filter *furrowv1.ArticleFilter) func(string) error {
	filter.Labels = map[string]string{}
	return func(text string) error {
		name, value, found := strings.Cut(strings.ToValidUTF8(text, "\uFFFD"), "=")
		name = strings.ToLower(strings.TrimSpace(name))
		if _, repeated := filter.GetLabels()[name]; !found || repeated {
			return errors.New("expected NAME=VALUE, such as country=Kenya, and each name only once")
		}
		filter.Labels[name] = value
		return nil
	}
}
