package ui

import (
	"fmt"
	"strings"

	"github.com/furrow/furrow/plugins/sdk/units"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// apiPageSize is the most that the API gives at once.
const apiPageSize = 1000

// isActive is true of a crawl that runs, or will run again by itself.
func isActive(crawl *furrowv1.Crawl) bool {
	return crawl.GetState() == furrowv1.CrawlState_CRAWL_STATE_RUNNING || crawl.GetRetryAt() != nil
}

func showCrawls(r *request) error {
	var crawls []*furrowv1.Crawl
	for asked := (&furrowv1.ListCrawlsRequest{PageSize: apiPageSize}); ; {
		reply, err := r.api.ListCrawls(r.ctx, asked)
		if err != nil {
			return err
		}
		crawls = append(crawls, reply.GetCrawls()...)
		asked.PageToken = reply.GetNextPageToken()
		if asked.GetPageToken() == "" {
			return r.render(&page{Name: "crawls", Title: "Crawls", Data: crawls, Poll: "./"})
		}
	}
}

func pauseCrawl(r *request) error {
	if _, err := r.api.PauseCrawl(r.ctx, &furrowv1.PauseCrawlRequest{Name: r.crawl.GetName()}); err != nil {
		return err
	}
	return r.redirect(r.back(r.link("articles")), "")
}

// resumeCrawl asks for a higher limit first if one is reached, as the crawl would otherwise end again at once.
func resumeCrawl(r *request) error {
	settings, err := r.settings()
	if err != nil {
		return err
	}
	progress := r.crawl.GetProgress()
	if len(reachedLimits(settings, progress)) > 0 {
		return r.redirect(r.link("settings", "resume", "1"), "")
	}
	if _, err := r.api.ResumeCrawl(r.ctx, &furrowv1.ResumeCrawlRequest{Name: r.crawl.GetName()}); err != nil {
		return err
	}
	notice := ""
	if progress.GetWaiting() == 0 && !settings.GetWatch() {
		notice = "No page was waiting, so only those that had failed or are due are retried. " +
			"To find more, add sources, or turn on “Keep watching” in Settings."
	}
	return r.redirect(r.back(r.link("articles")), notice)
}

// reachedLimits names the settings that allow no further request.
func reachedLimits(settings *furrowv1.CrawlSettings, progress *furrowv1.Progress) (names []string) {
	for _, budget := range []struct {
		name         string
		limit, spent int64
	}{
		{"max_pages", settings.GetMaxPages(), progress.GetPages()},
		{"max_articles", settings.GetMaxArticles(), progress.GetArticles()},
		{"max_time", int64(settings.GetMaxTime().AsDuration()), int64(progress.GetElapsed().AsDuration())},
	} {
		if budget.limit > 0 && budget.spent >= budget.limit {
			names = append(names, budget.name)
		}
	}
	return names
}

func showConfirmation(r *request) error {
	switch r.value("action") {
	case "stop":
		return r.render(&page{Name: "confirm", Tab: "settings", Title: "Stop for good", Data: "stop"})
	case "remove":
		removal := struct{ Seed, Back string }{r.value("seed"), r.back(r.link("sources"))}
		return r.render(&page{Name: "remove", Tab: "sources", Title: "Remove", Data: removal})
	default:
		return r.render(&page{Name: "confirm", Tab: "settings", Title: "Delete", Data: "delete"})
	}
}

func stopCrawl(r *request) error {
	if _, err := r.api.CancelCrawl(r.ctx, &furrowv1.CancelCrawlRequest{Name: r.crawl.GetName()}); err != nil {
		return err
	}
	return r.redirect(r.link("articles"), "")
}

func deleteCrawl(r *request) error {
	if _, err := r.api.DeleteCrawl(r.ctx, &furrowv1.DeleteCrawlRequest{Name: r.crawl.GetName()}); err != nil {
		return err
	}
	return r.redirect("./", "The crawl “"+r.crawl.GetName()+"” is deleted.")
}

func reclassifyCrawl(r *request) error {
	reply, err := r.api.ReclassifyCrawl(r.ctx, &furrowv1.ReclassifyCrawlRequest{Name: r.crawl.GetName()})
	if err != nil {
		return err
	}
	return r.redirect(r.link("articles"), fmt.Sprintf("Judged %s again: %s came on topic, and %s went off it.",
		count(reply.GetPages(), "stored page"), units.Number(reply.GetAdded()), units.Number(reply.GetRetracted())))
}

func newCrawlForm() *form {
	return newForm(&furrowv1.CrawlSettings{Scope: furrowv1.Scope_SCOPE_SEEDS},
		group{Fields: fieldsNamed("keywords", "about", "match", "seeds", "name", "scope", "max_pages", "watch")})
}

func showNewCrawl(r *request) error {
	return r.render(&page{Name: "new", Title: "New crawl", Data: newCrawlForm()})
}

func createCrawl(r *request) error {
	f := newCrawlForm()
	settings, _, err := f.read(r)
	var reply *furrowv1.CreateCrawlResponse
	if err == nil {
		reply, err = r.api.CreateCrawl(r.ctx, &furrowv1.CreateCrawlRequest{Settings: settings})
	}
	if err != nil {
		f.blame(err)
		return r.renderProblem(&page{Name: "new", Title: "New crawl", Data: f}, err)
	}
	var notices []string
	for _, notice := range reply.GetNotices() {
		notices = append(notices, sentence(notice))
	}
	return r.redirect(link("articles", "crawl", reply.GetCrawl().GetName()), strings.Join(notices, " "))
}
