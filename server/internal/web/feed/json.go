package feed

import (
	"cmp"
	"encoding/json"
	"strings"
)

// jsonByline holds the author of JSON Feed 1 and the authors of 1.1.
type jsonByline struct {
	Author  struct{ Name string }
	Authors []struct{ Name string }
}

func (b jsonByline) names() (names []string) {
	for _, author := range append(b.Authors, b.Author) {
		names = withName(names, plainText(author.Name))
	}
	return names
}

func parseJSON(body []byte) Document {
	var feed struct {
		jsonByline
		Version, Title string
		Next           string `json:"next_url"`
		Items          []struct {
			jsonByline
			ID, URL, Title, Summary string
			Tags                    []string
			Attachments             []struct{ URL string }
			ExternalURL             string `json:"external_url"`
			HTML                    string `json:"content_html"`
			Text                    string `json:"content_text"`
			Published               string `json:"date_published"`
			Modified                string `json:"date_modified"`
		}
	}
	// A field of the wrong type is an error that leaves the others filled in.
	_ = json.Unmarshal(withoutControls(body, ""), &feed)
	if !strings.Contains(feed.Version, "jsonfeed.org") {
		return Document{}
	}
	doc := Document{Kind: Feed, Title: plainText(feed.Title), Next: feed.Next}
	for _, item := range feed.Items {
		entry := Entry{
			ID:          item.ID,
			URL:         cmp.Or(item.URL, item.ExternalURL, idAsURL(item.ID)),
			Title:       plainText(item.Title),
			Authors:     item.names(),
			Description: textAsHTML(item.Summary),
			Summary:     plainText(item.Summary),
			Content:     cmp.Or(strings.TrimSpace(item.HTML), textAsHTML(item.Text)),
			Date:        parseDate(item.Published, item.Modified),
			Updated:     parseDate(item.Modified),
		}
		if len(entry.Authors) == 0 {
			entry.Authors = feed.names()
		}
		for _, tag := range item.Tags {
			entry.Categories = withName(entry.Categories, plainText(tag))
		}
		if len(item.Attachments) > 0 {
			entry.Enclosure = item.Attachments[0].URL
		}
		doc.Entries = append(doc.Entries, entry)
	}
	return doc
}
