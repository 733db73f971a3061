package output

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/furrow/furrow/plugins/sdk/textfile"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func consumerLine(c *furrowv1.Consumer) string {
	line := fmt.Sprintf("%-28s %s behind", c.GetName(), Count(c.GetLag(), "event"))
	if c.GetOvertaken() {
		line += "; retention has removed some of them, so reset it"
	}
	fault, state := c.GetFault(), "retrying"
	if fault == nil {
		return line
	}
	if fault.GetStopped() {
		state = "stopped"
	}
	since := fault.GetSince().AsTime().Local().Format("2 Jan 15:04")
	return fmt.Sprintf("%s; %s, failing since %s: %s", line, state, since, fault.GetCause())
}

// archiveLines describes the results that are about sources and stored articles.
func archiveLines(result proto.Message) []string {
	switch r := result.(type) {
	case *furrowv1.Source:
		return sourceLines(r)
	case *furrowv1.Consumer:
		return []string{consumerLine(r)}
	case *furrowv1.SearchResult:
		return append(articleLines(r.GetArticle())[:3], wrap(oneLine(highlighted(r)), "  "), "")
	case *furrowv1.SimilarArticle:
		likeness := facts(fmt.Sprintf("similarity %.2f", r.GetSimilarity()), strings.Join(r.GetSharedTerms(), ", "))
		return append(articleLines(r.GetArticle())[:3], "  "+likeness, "")
	case *furrowv1.Cluster:
		about := "story " + r.GetId()
		if r.GetId() == "" {
			about = fmt.Sprintf("similarity %.2f", r.GetSimilarity())
		}
		lines := []string{facts(strings.Join(r.GetTerms(), ", "), Count(int64(r.GetSize()), "member"), about)}
		for _, member := range r.GetMembers() {
			lines = append(lines, "  "+facts(member.GetHeadline(), member.GetUrl()))
		}
		return append(lines, "")
	case *furrowv1.ClusterLevel:
		return []string{fmt.Sprintf("%.3f %8d groups %12.0f bits", r.GetLevel(), r.GetGroups(), r.GetDescriptionBits())}
	case *furrowv1.ReclassifyCrawlResponse:
		return reclassifyLines(r)
	default:
		return markLines(result)
	}
}

func reclassifyLines(r *furrowv1.ReclassifyCrawlResponse) (lines []string) {
	for _, change := range r.GetChanges() {
		relevance := fmt.Sprintf("relevance %.2f", change.GetRelevance())
		about := facts(oneLine(change.GetHeadline()), relevance, change.GetUrl())
		lines = append(lines, Word(change.GetKind())+": "+about)
	}
	const summary = "%s judged again, %d of them from kept HTML: %d added, %d updated, %d retracted, %d failed"
	return append(lines, fmt.Sprintf(summary,
		Count(r.GetPages(), "page"), r.GetExtracted(), r.GetAdded(), r.GetUpdated(), r.GetRetracted(), r.GetFailed()))
}

// highlighted puts asterisks round the matches.
func highlighted(r *furrowv1.SearchResult) string {
	text := r.GetSnippet()
	for _, span := range slices.Backward(r.GetHighlights()) {
		if start, end := int(span.GetStart()), int(span.GetEnd()); 0 <= start && start <= end && end <= len(text) {
			text = text[:start] + "*" + text[start:end] + "*" + text[end:]
		}
	}
	return text
}

func sourceLines(s *furrowv1.Source) []string {
	when := func(what string, t *timestamppb.Timestamp) string {
		if t == nil {
			return ""
		}
		return what + t.AsTime().Local().Format(" 2 Jan 15:04")
	}
	yield := fmt.Sprintf("%s in %s (%.0f%%)",
		Count(s.GetArticles(), "article"), Count(s.GetPages(), "page"), 100*s.GetYield())
	about := facts(Word(s.GetStatus()), Word(s.GetHealth()), yield,
		when("last", s.GetLastArticleAt()), when("next visit", s.GetNextVisitAt()))
	lines := []string{fmt.Sprintf("%-28s %s", s.GetSite(), about)}
	if len(s.GetLabels()) > 0 {
		lines = append(lines, "  "+oneLine(textfile.Pairs(s.GetLabels())))
	}
	for _, host := range s.GetHosts() {
		lines = append(lines, "  "+host.GetHost()+" is "+Word(host.GetStatus()))
	}
	for _, profile := range s.GetProfiles() {
		lines = append(lines, "  "+profileLine(profile))
	}
	if s.GetHealthDetail() != "" {
		lines = append(lines, "  "+oneLine(s.GetHealthDetail()))
	}
	return lines
}

// profileLine sums up what a crawl has learnt of a host.
func profileLine(p *furrowv1.SiteProfile) string {
	const maxPatterns = 4
	var name, posts, shared string
	if p.GetName() != "" {
		name = "named " + strconv.Quote(p.GetName())
	}
	if patterns := p.GetPostPatterns(); len(patterns) > 0 {
		posts = "posts at " + strings.Join(patterns[:min(len(patterns), maxPatterns)], " ")
		if more := len(patterns) - maxPatterns; more > 0 {
			posts += fmt.Sprintf(" and %d more", more)
		}
		posts += ", in " + Count(int64(p.GetPostTemplates()), "template")
	}
	if count := len(p.GetBoilerplate()); count > 0 {
		shared = Count(int64(count), "shared line") + " left out"
	}
	return oneLine(p.GetHost() + ": " + facts(name, posts, shared))
}

// SourceProblem says what is wrong with a source.
func SourceProblem(s *furrowv1.Source) string {
	return Safe(fmt.Sprintf("source %s is %s: %s", s.GetSite(), Word(s.GetHealth()), oneLine(s.GetHealthDetail())))
}
