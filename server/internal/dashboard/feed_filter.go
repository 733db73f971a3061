package dashboard

import (
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/furrow/furrow/plugins/sdk/units"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// feedFilter reads the query of a feed's URL, whose parameters are named as the command line's filters are.
func feedFilter(crawl, rawQuery string) (*furrowv1.ArticleFilter, error) {
	query, err := url.ParseQuery(rawQuery)
	if err != nil {
		return nil, fmt.Errorf("percent-encode the feed's filters: %w", err)
	}
	filter := &furrowv1.ArticleFilter{Crawl: crawl, Labels: map[string]string{}}
	for name, values := range query {
		if strings.HasPrefix(name, "_") || strings.HasPrefix(name, "utm_") { // feed readers add these
			continue
		}
		if len(values) > 1 && name != "label" {
			return nil, fmt.Errorf("%.20q: give it only once", name)
		}
		for _, value := range values {
			err := setFilter(filter, strings.ReplaceAll(name, "_", "-"), strings.ToValidUTF8(value, ""))
			if err != nil {
				return nil, fmt.Errorf("%.20q: %w", name, err)
			}
		}
	}
	return filter, nil
}

func setFilter(filter *furrowv1.ArticleFilter, name, value string) (err error) {
	switch name {
	case "match":
		filter.Match = value
	case "site":
		filter.Site = value
	case "category":
		filter.Category = value
	case "language":
		filter.Language = value
	case "story":
		filter.Story = value
	case "label":
		label, wanted, found := strings.Cut(value, "=")
		label = strings.ToLower(strings.TrimSpace(label))
		if _, repeated := filter.GetLabels()[label]; !found || repeated {
			return errors.New("expected NAME=VALUE, such as country=Kenya, and each name only once")
		}
		filter.Labels[label] = wanted
	case "since":
		filter.Since, err = parseTime(value)
	case "until":
		filter.Until, err = parseTime(value)
	case "min-relevance":
		if filter.MinRelevance, err = strconv.ParseFloat(value, 64); err != nil {
			return errors.New("expected a number from 0 to 1")
		}
	case "duplicates":
		filter.IncludeDuplicates, err = parseSwitch(value)
	case "first-reports":
		filter.FirstReports, err = parseSwitch(value)
	default: // a misspelt filter would let everything through
		return errors.New("expected match, site, category, language, story, label, since, until, min-relevance, " +
			"duplicates or first-reports")
	}
	return err
}

func parseTime(text string) (*timestamppb.Timestamp, error) {
	t, err := units.ParseTime(text, time.Now())
	return timestamppb.New(t), err
}

// parseSwitch takes a bare name for true.
func parseSwitch(text string) (bool, error) {
	isOn, err := strconv.ParseBool(text)
	if err != nil && text != "" {
		return false, errors.New("expected true or false")
	}
	return isOn || text == "", nil
}
