package mcpcmd

import (
	"fmt"

	"github.com/furrow/furrow/client/internal/cli/flags"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// filter holds the arguments that choose articles.
type filter struct {
	Crawl    string            `json:"crawl,omitempty" jsonschema:"a crawl's name; default: all"`
	Since    string            `json:"since,omitempty" jsonschema:"published from this date or age on: 2026-03-01, 7d"`
	Until    string            `json:"until,omitempty" jsonschema:"published before this date or age"`
	Site     string            `json:"site,omitempty" jsonschema:"a domain, such as example.com"`
	Category string            `json:"category,omitempty"`
	Language string            `json:"language,omitempty" jsonschema:"a code, such as de"`
	Labels   map[string]string `json:"labels,omitempty" jsonschema:"labels of the source, as sources lists them"`
}

// message also has articles match a query, which may be empty.
func (f filter) message(match string) (*furrowv1.ArticleFilter, error) {
	message := &furrowv1.ArticleFilter{
		Crawl: f.Crawl, Site: f.Site, Category: f.Category, Language: f.Language, Labels: f.Labels, Match: match,
	}
	if err := flags.IntoTime(&message.Since)(f.Since); err != nil && f.Since != "" {
		return nil, fmt.Errorf("since: %w", err)
	}
	if err := flags.IntoTime(&message.Until)(f.Until); err != nil && f.Until != "" {
		return nil, fmt.Errorf("until: %w", err)
	}
	return message, nil
}
