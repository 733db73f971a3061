package flags

import "strings"

// Field names the field of CrawlSettings that a flag sets.
func Field(flag string) string {
	switch flag {
	case "block", "blocklist":
		return "blocked_domains"
	case "site":
		return "sites"
	case "site-header":
		return "sites.headers"
	}
	return strings.NewReplacer("site-", "sites.", "-", "_").Replace(flag)
}

// OfField lists the flags that can fill a field of the API, the plainest first.
func OfField(field string) []string {
	switch field {
	case "seeds", "seed_labels.seed", "seed_labels.labels":
		return []string{"seed", "seeds"}
	case "topic_file":
		return []string{"topic"}
	case "blocked_domains":
		return []string{"block", "blocklist"}
	case "sites.domain":
		return []string{"site-delay", "site-include", "site-exclude", "site-render", "site-cookies", "site-header"}
	case "sites.headers":
		return []string{"site-header"}
	case "filter.labels":
		return []string{"label"}
	case "remove_seeds":
		return []string{"remove-seed"}
	case "remove_rules":
		return []string{"remove"}
	case "reset_mask":
		return []string{"reset"}
	default:
		return []string{strings.NewReplacer("filter.", "", "sites.", "site-", "_", "-").Replace(field)}
	}
}
