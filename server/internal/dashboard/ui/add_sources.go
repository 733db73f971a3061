package ui

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/furrow/furrow/plugins/sdk/units"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/web/weburl"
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

// addSeeds says what has come of it, by the sources' seeds before and after.
func (r *request) addSeeds(listed *furrowv1.ReadSiteListResponse, before []*furrowv1.Source) (string, error) {
	given := &furrowv1.CrawlSettings{Seeds: listed.GetSites(), SeedLabels: listed.GetSeedLabels()}
	reply, err := r.api.UpdateCrawl(r.ctx, &furrowv1.UpdateCrawlRequest{Name: r.crawl.GetName(), Settings: given})
	if err != nil {
		return "", err
	}
	after, err := r.allSources()
	known, blocklist := seedsOf(before), reply.GetCrawl().GetSettings().GetBlockedDomains()
	var added, refused int64
	for address, status := range seedsOf(after) {
		seed, _ := weburl.Parse(address) // the crawl has checked it
		isListed := func(domain string) bool { return slices.Contains(blocklist, domain) }
		switch _, isKnown := known[address]; {
		case isKnown:
		case status == blocked || slices.ContainsFunc(slices.Collect(seed.Domains), isListed):
			refused++
		default:
			added++
		}
	}
	notice := "Added " + count(added, "source") + "."
	if refused > 0 {
		notice += " Blocked, and not fetched until unblocked: " + units.Number(refused) + "."
	}
	if rest := int64(len(listed.GetSites())) - added - refused; rest > 0 {
		notice += " Known already, or repeated: " + units.Number(rest) + "."
	}
	if added > 0 && !isActive(r.crawl) {
		notice += " Resume the crawl to fetch from there."
	}
	return notice, err
}

// seedsOf gives the status of each seed, by its URL.
func seedsOf(sources []*furrowv1.Source) map[string]furrowv1.SourceStatus {
	seeds := map[string]furrowv1.SourceStatus{}
	for _, source := range sources {
		for _, seed := range source.GetSeeds() {
			seeds[seed.GetUrl()] = seed.GetStatus()
		}
	}
	return seeds
}

func (r *request) blockSites(sites []string, before []*furrowv1.Source) (string, error) {
	_, err := r.api.UpdateSource(r.ctx,
		&furrowv1.UpdateSourceRequest{Crawl: r.crawl.GetName(), Sites: sites, Status: blocked})
	if err != nil {
		return "", err
	}
	after, err := r.allSources()
	added := countBlocked(after) - countBlocked(before)
	notice := "Blocked " + count(added, "source") + "."
	if rest := int64(len(sites)) - added; rest > 0 {
		notice += " Blocked already, or repeated: " + units.Number(rest) + "."
	}
	return notice, err
}

// countBlocked counts sites and single hosts.
func countBlocked(sources []*furrowv1.Source) (n int64) {
	for _, source := range sources {
		for _, host := range append(source.GetHosts(), &furrowv1.HostStatus{Status: source.GetStatus()}) {
			if host.GetStatus() == blocked {
				n++
			}
		}
	}
	return n
}

// addSources adds a list of sites as seeds, or blocks them.
func addSources(r *request) error {
	before, err := r.allSources()
	if err != nil {
		return err
	}
	toBlock, notice := r.value("action") == "Block", ""
	listed, err := r.listedSites(toBlock)
	switch {
	case err != nil:
	case len(listed.GetSites()) == 0:
		err = invalid("type at least one site, or choose a file")
	case toBlock:
		notice, err = r.blockSites(listed.GetSites(), before)
	default:
		notice, err = r.addSeeds(listed, before)
	}
	if err != nil {
		return r.renderSources(err)
	}
	if columns := listed.GetLeftOutColumns(); len(columns) > 0 && !toBlock {
		notice += " These columns did not become labels: " + strings.Join(columns, ", ") + "."
	}
	for _, warning := range listed.GetWarnings() {
		notice += " " + sentence(warning)
	}
	return r.redirect(r.link("sources"), notice)
}
