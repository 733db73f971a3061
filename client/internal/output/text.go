package output

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/timestamppb"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

const textWidth = 100

// Describe words a result for a person.
func Describe(result proto.Message) string {
	var lines []string
	switch r := result.(type) {
	case *furrowv1.Article:
		lines = articleLines(r)
	case *furrowv1.GetArticleResponse:
		lines = append(articleLines(r.GetArticle()), wrap(r.GetArticle().GetText(), ""))
	case *furrowv1.StreamArticlesResponse:
		if r.GetArticle() == nil {
			return Safe("nothing else up to cursor " + r.GetCursor())
		}
		lines = articleLines(r.GetArticle())
		if r.GetKind() != furrowv1.EventKind_EVENT_KIND_NEW {
			lines[0] = Word(r.GetKind()) + ": " + lines[0]
		}
	case *furrowv1.ReadPagesResponse:
		lines = readLines(r)
	case *furrowv1.Page:
		about := facts(Word(r.GetKind()), day(r.GetPublishedAt()), strings.Join(r.GetAuthors(), ", "), r.GetLanguage())
		lines = []string{r.GetHeadline(), "  " + about, "", cmp.Or(r.GetMarkdown(), wrap(r.GetText(), "")), ""}
	case *furrowv1.Verdict:
		lines = []string{facts(onTopic(r.GetRelevant()), fmt.Sprintf("relevance %.2f", r.GetRelevance()),
			r.GetCategory(), strings.Join(r.GetMatchedTerms(), ", "), r.GetProcessedText())}
	case *furrowv1.Crawl:
		lines = crawlLines(r)
	case *furrowv1.InstalledPlugin:
		about := facts(pluginText(r.GetInfo()), map[bool]string{true: "default"}[r.GetIsDefault()])
		lines = []string{fmt.Sprintf("%-24s %s", r.GetFile(), cmp.Or(r.GetError(), about))}
	case *furrowv1.Explanation:
		lines = explanationLines(r)
	default:
		lines = archiveLines(result)
	}
	return Safe(strings.Join(lines, "\n"))
}

func articleLines(a *furrowv1.Article) []string {
	copied := ""
	if a.GetDuplicateOf() != "" {
		copied = "duplicate of " + a.GetDuplicateOf()
	}
	return []string{
		cmp.Or(oneLine(a.GetHeadline()), "(no headline)"),
		"  " + a.GetUrl(),
		"  " + facts(day(a.GetPublishedAt()), strings.Join(a.GetAuthors(), ", "), a.GetCategory(),
			fmt.Sprintf("relevance %.2f", a.GetRelevance()), fmt.Sprintf("score %g", a.GetScore()),
			"id "+a.GetId(), copied),
		wrap(oneLine(a.GetSummary()), "  "),
		"",
	}
}

func crawlLines(c *furrowv1.Crawl) []string {
	lines := []string{Outcome(c)}
	if c.GetSettings() == nil {
		return lines
	}
	for _, tally := range c.GetProgress().GetReasons() {
		lines = append(lines, fmt.Sprintf("  %8d %s", tally.GetCount(), Word(tally.GetReason())))
	}
	downloads := c.GetProgress().GetDownloadsBySite()
	for _, site := range slices.Sorted(maps.Keys(downloads)) {
		lines = append(lines, fmt.Sprintf("  %8d downloads dropped on %s", downloads[site], site))
	}
	for _, plugin := range c.GetPlugins() {
		lines = append(lines, "  "+pluginText(plugin))
	}
	for _, l := range c.GetTopicLanguages() {
		if words := l.GetWords(); len(words) > 0 {
			lines = append(lines, wrap("words in "+l.GetLanguage()+": "+strings.Join(words, ", "), "  "))
		}
	}
	for _, p := range c.GetProblems() {
		lines = append(lines, "  warning: "+Problem(p))
	}
	for _, source := range c.GetFlaggedSources() {
		lines = append(lines, "  warning: "+SourceProblem(source))
	}
	return lines
}

func explanationLines(e *furrowv1.Explanation) []string {
	what := Word(e.GetReason())
	if e.GetReason() == furrowv1.Reason_REASON_UNSPECIFIED {
		what = "never met"
	}
	lines := []string{fmt.Sprintf("%s: %s: %s", e.GetCrawl(), what, e.GetDetail())}
	if mend := causeOf(e.GetReason()).mend; mend != "" && e.GetReason() != furrowv1.Reason_REASON_WAITING {
		lines[0] += "; " + mend
	}
	for i, step := range e.GetPath() {
		lines = append(lines, map[bool]string{true: "  seed ", false: "    -> "}[i == 0]+step)
	}
	if e.GetArticleId() != "" {
		lines = append(lines, "  article "+e.GetArticleId())
	}
	if profile := e.GetSiteProfile(); profile != nil {
		lines = append(lines, "  "+profileLine(profile))
	}
	for _, near := range e.GetNearUrls() {
		lines = append(lines, fmt.Sprintf("  but it met %s: %s", near.GetUrl(), Word(near.GetReason())))
	}
	return lines
}

// Outcome is one line on a crawl's state and progress.
func Outcome(c *furrowv1.Crawl) string {
	state := Word(c.GetState())
	if c.GetStateDetail() != "" {
		state += " (" + StateDetail(c) + ")"
	}
	elapsed := c.GetProgress().GetElapsed().AsDuration().Round(100 * time.Millisecond)
	return Safe(fmt.Sprintf("%s: %s: %s, in %v", c.GetName(), state, Progress(c.GetProgress()), elapsed))
}

// Progress is a crawl's main figures.
func Progress(p *furrowv1.Progress) string {
	line := fmt.Sprintf("%s, %s, harvest rate %.0f%%, %d waiting",
		Count(p.GetPages(), "page"), Count(p.GetArticles(), "article"), 100*p.GetHarvestRate(), p.GetWaiting())
	if p.GetTeacherCalls() > 0 {
		line += ", " + Count(p.GetTeacherCalls(), "answer") + " from the teacher"
	}
	if p.GetJudging() != nil {
		line += ", " + Judging(p.GetJudging())
	}
	return line
}

// Count is a number with its noun.
func Count(n int64, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// Word is an enum's value as people say it: REASON_OFF_TOPIC is "off topic".
func Word(value protoreflect.Enum) string {
	values := value.Descriptor().Values()
	known := values.ByNumber(value.Number())
	if known == nil { // from a newer coordinator
		return fmt.Sprint(value.Number())
	}
	prefix := strings.TrimSuffix(string(values.Get(0).Name()), "UNSPECIFIED")
	return strings.ToLower(strings.ReplaceAll(strings.TrimPrefix(string(known.Name()), prefix), "_", " "))
}

func pluginText(info *furrowv1.PluginInfo) string {
	return fmt.Sprintf("%s: %s %s", Word(info.GetKind()), info.GetName(), info.GetVersion())
}

func day(t *timestamppb.Timestamp) string {
	if t == nil {
		return ""
	}
	return t.AsTime().Format("2 Jan 2006")
}

func facts(all ...string) string {
	return oneLine(strings.Join(slices.DeleteFunc(all, func(fact string) bool { return fact == "" }), " · "))
}

func oneLine(text string) string {
	return strings.Join(strings.Fields(text), " ")
}

func wrap(text, indent string) string {
	var lines []string
	for paragraph := range strings.SplitSeq(text, "\n") {
		line := ""
		for word := range strings.FieldsSeq(paragraph) {
			if line != "" && len(line)+len(word) >= textWidth {
				lines, line = append(lines, line), ""
			}
			line = cmp.Or(line, indent) + word + " "
		}
		lines = append(lines, line)
	}
	for i := range lines {
		lines[i] = strings.TrimRight(lines[i], " ")
	}
	return strings.Join(lines, "\n")
}
