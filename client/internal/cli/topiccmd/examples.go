package topiccmd

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/furrow/furrow/client"
	"github.com/furrow/furrow/client/internal/cli/batch"
	"github.com/furrow/furrow/client/internal/cli/flags"
	"github.com/furrow/furrow/client/internal/userfile"
	"github.com/furrow/furrow/plugins/sdk/textfile"
)

// example is a text, a page or a URL that the user gave. Its exported fields are those of a line of JSON.
type example struct {
	URL, Headline, Text, HTML, Language string
	// Body is a common mistake for Text.
	Body any
	// content is a saved page, in whatever encoding.
	content []byte
	// list is set in place of all else for a file of URLs, until the coordinator has read it.
	list *flags.SiteLists
	good bool
	// where names it for the user, and problem says why it has no text.
	where, problem string
}

// readExamples reads URLs, files and folders. It fetches nothing.
func readExamples(sources []string, good bool) (all []*example, _ error) {
	add := func(path string) error {
		examples, err := examplesIn(path)
		all = append(all, examples...)
		return err
	}
	for _, source := range sources {
		var err error
		switch info, statErr := os.Stat(source); {
		case statErr != nil && strings.Contains(source, "://"):
			all = append(all, &example{URL: source, where: source})
		case errors.Is(statErr, fs.ErrNotExist) && source != "-":
			err = fmt.Errorf("there is no file or folder %s; a URL starts with https://", source)
		case statErr == nil && info.IsDir():
			err = eachFileBelow(source, add)
		default:
			err = add(source)
		}
		if err != nil {
			return nil, err
		}
	}
	for _, e := range all {
		if e.Body != nil && e.Text+e.HTML == "" {
			return nil, fmt.Errorf("%s: %w", e.where, batch.ErrBodyForText)
		}
		e.good = good
	}
	return all, nil
}

// eachFileBelow passes over hidden files, and the folders in which browsers save a page's images and scripts.
func eachFileBelow(folder string, use func(path string) error) error {
	return fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		unwanted := err == nil && name != "." &&
			(strings.HasPrefix(entry.Name(), ".") || strings.HasSuffix(name, "_files"))
		switch {
		case err != nil:
			return fmt.Errorf("%s: %w", folder, err)
		case unwanted && entry.IsDir():
			return fs.SkipDir
		case unwanted || entry.IsDir():
			return nil
		}
		return use(filepath.Join(folder, name))
	})
}

// examplesIn tells by a file's content what it holds. Standard input is JSON Lines.
func examplesIn(path string) ([]*example, error) {
	if batch.IsJSONLines(path) {
		return examplesInLines(path)
	}
	content, err := userfile.ReadBytes(path)
	if err != nil {
		return nil, err
	}
	if bytes.HasPrefix(content, []byte("%PDF")) {
		return []*example{{where: path, problem: "it is a PDF: save it as text or HTML"}}, nil
	}
	text, err := userfile.ReadText(path)
	if errors.Is(err, textfile.ErrNotText) {
		return []*example{{where: path, problem: "it is neither text nor HTML"}}, nil
	}
	if err != nil {
		return nil, err
	}
	text = strings.TrimSpace(text)
	switch start := strings.ToLower(text[:min(len(text), 2000)]); {
	case strings.HasPrefix(start, `{"`):
		return examplesInLines(path)
	case strings.HasPrefix(start, "<") && !strings.Contains(start, "<opml"):
		return []*example{{content: content, where: path}}, nil
	}
	isTable := slices.Contains([]string{".csv", ".tsv", ".opml"}, strings.ToLower(filepath.Ext(path)))
	if !isTable && !listsURLs(text) {
		headline, body, _ := strings.Cut(text, "\n")
		if body == "" || len(headline) > 200 {
			headline, body = "", text
		}
		return []*example{{Headline: headline, Text: body, where: path}}, nil
	}
	list := &flags.SiteLists{}
	return []*example{{list: list}}, list.Add(path)
}

// withListedURLs puts the URLs of each list in its place.
func withListedURLs(ctx context.Context, c *client.Client, examples []*example) (all []*example, _ error) {
	for _, e := range examples {
		if e.list == nil {
			all = append(all, e)
			continue
		}
		listed, err := e.list.Read(ctx, c, func(string, ...any) {})
		if err != nil {
			return nil, err
		}
		for _, url := range listed.GetSites() {
			all = append(all, &example{URL: url, good: e.good, where: url})
		}
	}
	return all, nil
}

// listsURLs tells a list from a story that mentions a URL: most of its lines are short and hold one.
func listsURLs(text string) bool {
	balance := 0
	for line := range strings.Lines(text) {
		switch words := strings.Fields(line); {
		case len(words) == 0 || batch.HoldsNoRecord(words[0]):
		case len(words) <= 20 && strings.Contains(line, "://"),
			len(words) == 1 && strings.Contains(strings.Trim(words[0], "."), "."):
			balance++
		default:
			balance--
		}
	}
	return balance > 0
}

// examplesInArray reads a file that is one JSON array, however it is laid out. It gives nil for any other.
func examplesInArray(path string) (examples []*example) {
	if !strings.EqualFold(filepath.Ext(path), ".json") {
		return nil
	}
	var records []example
	if text, err := userfile.ReadText(path); err != nil || json.Unmarshal([]byte(text), &records) != nil {
		return nil
	}
	for i := range records {
		records[i].where, examples = fmt.Sprintf("%s: item %d", path, i+1), append(examples, &records[i])
	}
	return examples
}

func examplesInLines(path string) (examples []*example, _ error) {
	examples = examplesInArray(path)
	if examples != nil {
		return examples, nil
	}
	for r := range batch.Records(path) {
		e := &example{where: r.Where}
		if r.Err != nil {
			return nil, fmt.Errorf("%s: %w", r.Where, r.Err)
		}
		if err := json.Unmarshal([]byte(r.Line), e); err != nil {
			const shapes = `{"headline": "...", "text": "..."}, {"html": "..."} or {"url": "..."}`
			return nil, fmt.Errorf("%s: expected one object on each line, like %s: %w", r.Where, shapes, err)
		}
		examples = append(examples, e)
	}
	return examples, nil
}
