package ui

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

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

// listedSites gives what was typed and what the chosen file holds.
func (r *request) listedSites(toBlock bool) (*furrowv1.ReadSiteListResponse, error) {
	listed := &furrowv1.ReadSiteListResponse{Sites: splitSeeds(r.text("seeds"))}
	if r.MultipartForm == nil || len(r.MultipartForm.File["file"]) == 0 {
		return listed, nil
	}
	file, header, err := r.FormFile("file")
	if err != nil {
		return nil, fmt.Errorf("open the file: %w", err)
	}
	defer func() { _ = file.Close() }()
	request := &furrowv1.ReadSiteListRequest{FileName: header.Filename, Blocklist: toBlock}
	if request.Content, err = io.ReadAll(file); err != nil {
		return nil, fmt.Errorf("read the file: %w", err)
	}
	if columns := strings.TrimSpace(r.text("label_columns")); columns != "" {
		request.LabelColumns = strings.Split(columns, ",")
	}
	stream, err := r.api.ReadSiteList(r.ctx, request)
	for err == nil {
		var part *furrowv1.ReadSiteListResponse
		if part, err = stream.Recv(); err == nil {
			proto.Merge(listed, part)
		}
	}
	switch {
	case errors.Is(err, io.EOF):
		return listed, nil
	case status.Code(err) == codes.InvalidArgument:
		return nil, invalid("the file %s", furrowv1.ProblemOf(err).GetMessage())
	default:
		return nil, err
	}
}

// addSources adds a list of sites as seeds, or blocks them.
func addSources(r *request) error {
	toBlock := r.value("action") == "Block"
	listed, err := r.listedSites(toBlock)
	sites, done := listed.GetSites(), "Added"
	switch {
	case err != nil:
	case len(sites) == 0:
		err = invalid("type at least one site, or choose a file")
	case toBlock:
		done = "Blocked"
		_, err = r.api.UpdateSource(r.ctx,
			&furrowv1.UpdateSourceRequest{Crawl: r.crawl.GetName(), Sites: sites, Status: blocked})
	default:
		added := &furrowv1.CrawlSettings{Seeds: sites, SeedLabels: listed.GetSeedLabels()}
		_, err = r.api.UpdateCrawl(r.ctx, &furrowv1.UpdateCrawlRequest{Name: r.crawl.GetName(), Settings: added})
	}
	if err != nil {
		return r.renderSources(err)
	}
	notice := done + " " + tally(sites, "source") + "."
	if !toBlock && !isActive(r.crawl) {
		notice += " Resume the crawl to fetch from there."
	}
	if columns := listed.GetLeftOutColumns(); len(columns) > 0 && !toBlock {
		notice += " These columns did not become labels: " + strings.Join(columns, ", ") + "."
	}
	for _, warning := range listed.GetWarnings() {
		notice += " " + sentence(warning)
	}
	return r.redirect(r.link("sources"), notice)
}
