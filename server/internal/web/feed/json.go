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

func (b jsonByline) first() string {
	if len(b.Authors) > 0 {
		return plainText(b.Authors[0].Name)
	}
	return plainText(b.Author.Name)
}

func parseJSON(body []byte) Document {
	var feed struct {
		jsonByline
		Version, Title string
		Items          []struct {
			jsonByline
			ID, URL, Title, Summary string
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
	doc := Document{Kind: Feed, Title: plainText(feed.Title)}
	author := feed.first()
	for _, item := range feed.Items {
		doc.Entries = append(doc.Entries, Entry{
			URL:     cmp.Or(item.URL, item.ExternalURL, idAsURL(item.ID)),
			Title:   plainText(item.Title),
			Author:  cmp.Or(item.first(), author),
			Summary: plainText(item.Summary),
			Content: cmp.Or(strings.TrimSpace(item.HTML), textAsHTML(item.Text)),
			Date:    parseDate(item.Published, item.Modified),
			Updated: parseDate(item.Modified),
		})
	}
	return doc
}
