// Package status describes a crawl from its stored rows: its progress, its troubled sources, and what to warn of.
package status

import (
	"cmp"
	"fmt"

	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/page/sources"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/settings"
	"github.com/furrow/furrow/server/internal/store"
)

const (
	maxWarnings      = 20
	maxFlagged       = 100
	maxDownloadSites = 100
)

// Summary leaves out the parts that can be large.
func Summary(db *store.Store, record *store.Crawl) (_ *furrowv1.Crawl, err error) {
	view := &furrowv1.Crawl{
		Name:         record.Name,
		State:        record.State,
		StateDetail:  record.StateDetail,
		StateProblem: record.StateProblem,
		Plugins:      record.Plugins,
		CreatedAt:    timestamppb.New(record.CreatedAt),
	}
	view.Progress, err = progress(db, record)
	if err != nil {
		return nil, err
	}
	flagged, err := db.FlaggedSites(record.ID, maxFlagged)
	if err != nil {
		return nil, err
	}
	for _, site := range flagged {
		view.FlaggedSources = append(view.FlaggedSources, sources.Summary(record.Name, site))
	}
	if failure := record.Teaching.Failure; failure != "" {
		fault := &furrowv1.Problem{Message: "the teacher gives no marks: " + failure, Field: settings.Teacher}
		view.Problems = append(view.Problems, fault)
	}
	view.Problems = append(view.Problems, untranslated(record.TopicLanguages)...)
	seeds, err := db.SeedsWith(record.ID, reason.WorthWarning(), maxWarnings)
	for _, seed := range seeds {
		view.Problems = append(view.Problems, &furrowv1.Problem{
			Message:   fmt.Sprintf("seed %s: %s", seed.Location, reason.InWords(seed.Reason, seed.Detail)),
			Cause:     furrowv1.Cause_CAUSE_SEED_UNREAD,
			UrlReason: seed.Reason,
			Metadata:  map[string]string{"url": seed.Location.String()},
		})
	}
	if record.State == furrowv1.CrawlState_CRAWL_STATE_FINISHED && view.GetProgress().GetArticles() == 0 {
		view.Problems = append(view.Problems, whyNoArticle(view.GetProgress().GetReasons()))
	}
	return view, err
}

// AddJudging says how far the archive has been judged by the marks, or warns if nothing is at work on that.
func AddJudging(db store.Committed, view *furrowv1.Crawl, isAtWork bool) error {
	judging, err := db.Judging()
	switch {
	case !judging.Owed:
	case isAtWork && judging.Failure == "":
		view.Progress.Judging = &furrowv1.Judging{Done: judging.Done, Total: judging.Total}
	default:
		why := cmp.Or(judging.Failure, "that was cut off")
		view.Problems = append(view.Problems, &furrowv1.Problem{
			Message: "the archive has not been judged by the latest marks: " + why,
			Cause:   furrowv1.Cause_CAUSE_MARKS_UNAPPLIED,
		})
	}
	return err
}

// untranslated warns of the languages in which the topic cannot be found without the word model.
func untranslated(languages []*furrowv1.TopicLanguage) (problems []*furrowv1.Problem) {
	const message = "next to nothing is found among the articles in the language %q; " +
		"if the topic is given in another, it needs the word model, which is not installed or is turned off"
	for _, language := range languages {
		if language.GetNeedsWordModel() {
			problems = append(problems, &furrowv1.Problem{
				Message: fmt.Sprintf(message, language.GetLanguage()), Cause: furrowv1.Cause_CAUSE_NO_WORD_MODEL,
			})
		}
	}
	return problems
}

// Complete adds those parts to a summary.
func Complete(db *store.Store, record *store.Crawl, view *furrowv1.Crawl) error {
	view.TopicLanguages = record.TopicLanguages
	given, err := db.Settings(record.ID)
	if err != nil {
		return err
	}
	view.Settings = store.WithoutCredentials(settings.WithDefaults(given))
	sites, err := db.SitesWithDownloads(record.ID, maxDownloadSites)
	view.Progress.DownloadsBySite = map[string]int64{}
	for _, site := range sites {
		view.Progress.DownloadsBySite[site.Name] = site.Downloads
	}
	return err
}

func progress(db *store.Store, record *store.Crawl) (*furrowv1.Progress, error) {
	tallies, err := db.Tallies(record.ID)
	if err != nil {
		return nil, err
	}
	progress := &furrowv1.Progress{Pages: record.Requests, Elapsed: durationpb.New(record.Elapsed), Reasons: tallies}
	progress.TeacherCalls = int64(record.Teaching.Calls)
	for _, tally := range tallies {
		switch tally.GetReason() {
		case reason.Delivered:
			progress.Articles = tally.GetCount()
		case reason.Waiting:
			progress.Waiting = tally.GetCount()
		}
	}
	progress.HarvestRate = min(1, float64(progress.GetArticles())/float64(max(progress.GetPages(), 1)))
	return progress, nil
}
