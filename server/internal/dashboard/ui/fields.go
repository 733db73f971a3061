package ui

import "slices"

// field describes a setting of a crawl for a form. Its kind of input follows from its type in CrawlSettings.
type field struct {
	Name, Label, Hint string
	// Lines is the height of a text area, and zero for any other input.
	Lines   int
	Options []option
}

type option struct {
	Value, Label string
}

// group is some fields under a heading. A folded one is opened on request.
type group struct {
	Title  string
	Folded bool
	Fields []field
}

func settingGroups() []group {
	const duration = "Such as 30s, 15m, 6h or 7d."
	return []group{
		{Title: "Topic", Fields: []field{
			{Name: "keywords", Label: "Keywords", Hint: "Separated by commas. Empty for farm news."},
			{Name: "about", Label: "About", Hint: "The topic in a sentence, in place of keywords or beside them."},
			{
				Name:  "match",
				Label: "Must also match",
				Hint:  `Optional, such as ("bird flu" OR H5N1) AND cattle NOT seal.`,
			},
			{Name: "also", Label: "Also deliver", Hint: `Whatever matches this, on topic or not, such as =Elders.`},
			{Name: "topic", Label: "Built-in topic", Hint: "In place of keywords.", Options: []option{
				{"", "None"}, {"agrarian", "Farm news"}, {"any", "Every article"},
			}},
			{Name: "literal", Label: "Keep to these words, and learn no others from the crawl"},
		}},
		{Title: "Limits", Fields: []field{
			{Name: "max_pages", Label: "Most pages", Hint: "Over the crawl’s whole life. Empty for no limit."},
			{Name: "max_articles", Label: "Most articles", Hint: "Empty for no limit."},
			{Name: "max_time", Label: "Longest running time", Hint: duration + " Empty for no limit."},
			{Name: "max_articles_per_site", Label: "Most articles from one site", Hint: "Empty for no limit."},
			{Name: "since", Label: "Published from", Hint: "Older articles are left out."},
			{Name: "scope", Label: "Sites to visit", Options: []option{
				{"SCOPE_SEEDS", "Only those that I give"}, {"SCOPE_WEB", "Any that links lead to"},
			}},
		}},
		{Title: "Watching", Fields: []field{
			{Name: "watch", Label: "Keep watching for new articles"},
			{Name: "min_revisit", Label: "Least time between visits", Hint: duration},
			{Name: "max_revisit", Label: "Most time between visits", Hint: duration},
		}},
		{Title: "Topic file", Folded: true, Fields: []field{
			{Name: "topic_file", Label: "Topic file", Hint: "Its text, in place of keywords.", Lines: 12},
		}},
		{Title: "Fetching", Folded: true, Fields: []field{
			{Name: "max_depth", Label: "Most links from a starting page", Hint: "Empty for no limit."},
			{Name: "focus", Label: "Off-topic pages", Options: []option{
				{"FOCUS_SOFT", "Follow their links for a while"}, {"FOCUS_HARD", "Never follow their links"},
			}},
			{Name: "render", Label: "Run pages’ scripts", Hint: "Furrow’s machine needs Chromium.", Options: []option{
				{"RENDER_NEVER", "Never"}, {"RENDER_AUTO", "Where needed"}, {"RENDER_ALWAYS", "Always"},
			}},
			{Name: "delay", Label: "Wait between requests to a host", Hint: "The politeness delay. " + duration},
			{Name: "timeout", Label: "Longest wait for a page", Hint: "The timeout. " + duration},
			{Name: "max_sitemap_age", Label: "Oldest sitemap entry", Hint: duration},
			{Name: "markdown", Label: "Keep the links and emphasis of articles, which stores each text twice"},
			{Name: "max_page_bytes", Label: "Largest page", Hint: "In bytes."},
			{Name: "include", Label: "Follow only these URLs", Hint: "A regular expression on each line.", Lines: 2},
			{Name: "exclude", Label: "Never follow these URLs", Hint: "A regular expression on each line.", Lines: 2},
		}},
	}
}

// allFields also has those that only a new crawl is asked for.
func allFields() []field {
	all := []field{
		{Name: "name", Label: "Name", Hint: "Empty for the topic’s."},
		{
			Name: "seeds", Label: "Sites to start from", Lines: 3,
			Hint: "Sites, pages or feeds, on lines or separated by commas. Farm news has its own.",
		},
	}
	for _, g := range settingGroups() {
		all = append(all, g.Fields...)
	}
	return all
}

func fieldsNamed(names ...string) (fields []field) {
	all := allFields()
	for _, name := range names {
		if i := slices.IndexFunc(all, func(f field) bool { return f.Name == name }); i >= 0 {
			fields = append(fields, all[i])
		}
	}
	return fields
}

// labelOf is what the forms call a field of the API, or "".
func labelOf(name string) string {
	if fields := fieldsNamed(name); len(fields) > 0 {
		return fields[0].Label
	}
	return map[string]string{
		"site": "Site", "sites": "Sites", "url": "URL", "remove_seeds": "Remove",
		"filter.site": "Site", "filter.labels": "Label", "filter.match": "Search",
		"query": "Search", "filter.language": "Language", "filter.since": "From", "filter.until": "To",
		"page_token": "The link to this page",
	}[name]
}
