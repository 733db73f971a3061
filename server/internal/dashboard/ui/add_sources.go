package ui

import (
	"fmt"
	"io"
	"mime/multipart"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/furrow/furrow/plugins/sdk/seedlist"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

var (
	// hasPath matches a URL that has got past its host, where a comma may belong to it.
	hasPath   = regexp.MustCompile(`^(?i:https?://)?[^/?:]+(?::\d+)?[/?]`)
	beginsURL = regexp.MustCompile(`^(?i:https?://|www\.|[\pL\d.-]+\.\pL{2,}/)`)
	listPart  = regexp.MustCompile(`([,;]*)([^,;]+)`)
)

// splitSeeds parts typed URLs at white space, commas and semicolons, but not at those within a path or a query.
func splitSeeds(text string) (seeds []string) {
	for word := range strings.FieldsSeq(text) {
		var seed strings.Builder
		for _, part := range listPart.FindAllStringSubmatch(word, -1) {
			switch {
			case seed.Len() == 0:
			case hasPath.MatchString(seed.String()) && !beginsURL.MatchString(part[2]):
				seed.WriteString(part[1])
			default:
				seeds = append(seeds, seed.String())
				seed.Reset()
			}
			seed.WriteString(part[2])
		}
		if seed.Len() > 0 {
			seeds = append(seeds, seed.String())
		}
	}
	return seeds
}

// readText takes a file in UTF-8, in UTF-16 with a byte order mark, or in Windows-1252.
func readText(header *multipart.FileHeader) (string, error) {
	file, err := header.Open()
	if err != nil {
		return "", fmt.Errorf("open %s: %w", header.Filename, err)
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(transform.NewReader(file, unicode.BOMOverride(transform.Nop)))
	if err != nil {
		return "", fmt.Errorf("read %s: %w", header.Filename, err)
	}
	text := string(data)
	if strings.ContainsRune(text, 0) {
		return "", invalid("the file %s is not plain text: save it as CSV", header.Filename)
	}
	if !utf8.ValidString(text) {
		text, _ = charmap.Windows1252.NewDecoder().String(text) // every byte is a character
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), nil
}

// listedSites gives what was typed and what the chosen file holds, as seeds with their labels.
func (r *request) listedSites(toBlock bool) (listed *furrowv1.CrawlSettings, warnings []string, _ error) {
	listed = &furrowv1.CrawlSettings{Seeds: splitSeeds(r.text("seeds"))}
	if r.MultipartForm == nil || len(r.MultipartForm.File["file"]) == 0 {
		return listed, nil, nil
	}
	header := r.MultipartForm.File["file"][0]
	text, err := readText(header)
	if err != nil {
		return nil, nil, err
	}
	var seeds []seedlist.Seed
	var domains []string
	if toBlock && !seedlist.IsOPML(text) {
		domains, warnings, err = seedlist.Domains(header.Filename, text)
	} else {
		seeds, warnings, err = seedlist.Seeds(header.Filename, text)
	}
	if err != nil {
		return nil, nil, invalid("the file %v", err)
	}
	listed.Seeds = append(listed.Seeds, domains...)
	for _, seed := range seeds {
		listed.Seeds = append(listed.Seeds, seed.URL)
		if seed.Labels != nil {
			listed.SeedLabels = append(listed.SeedLabels, &furrowv1.SeedLabels{Seed: seed.URL, Labels: seed.Labels})
		}
	}
	return listed, warnings, nil
}

// addSources adds a list of sites as seeds, or blocks them.
func addSources(r *request) error {
	toBlock := r.value("action") == "Block"
	listed, warnings, err := r.listedSites(toBlock)
	sites, done := listed.GetSeeds(), "Added"
	switch {
	case err != nil:
	case len(sites) == 0:
		err = invalid("type at least one site, or choose a file")
	case toBlock:
		done = "Blocked"
		_, err = r.api.UpdateSource(r.ctx,
			&furrowv1.UpdateSourceRequest{Crawl: r.crawl.GetName(), Sites: sites, Status: blocked})
	default:
		_, err = r.api.UpdateCrawl(r.ctx, &furrowv1.UpdateCrawlRequest{Name: r.crawl.GetName(), Settings: listed})
	}
	if err != nil {
		return r.renderSources(err)
	}
	notice := done + " " + tally(sites, "source") + "."
	if !toBlock && !isActive(r.crawl) {
		notice += " Resume the crawl to fetch from there."
	}
	for _, warning := range warnings {
		notice += " " + sentence(warning)
	}
	return r.redirect(r.link("sources"), notice)
}
