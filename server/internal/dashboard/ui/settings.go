package ui

import (
	"slices"

	"google.golang.org/protobuf/types/known/fieldmaskpb"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// settingsPage has all settings, or only the limits that keep the crawl from being resumed.
func (r *request) settingsPage() (*page, *form, error) {
	settings, err := r.settings()
	if err != nil {
		return nil, nil, err
	}
	limits := reachedLimits(settings, r.crawl.GetProgress())
	if r.value("resume") != "" && len(limits) > 0 {
		f := newForm(settings, group{Fields: fieldsNamed(limits...)})
		return &page{Name: "resume", Tab: "settings", Title: "Resume", Data: f}, f, nil
	}
	f := newForm(settings, settingGroups()...)
	return &page{Name: "settings", Tab: "settings", Title: "Settings", Data: f}, f, nil
}

func showSettings(r *request) error {
	p, _, err := r.settingsPage()
	if err != nil {
		return err
	}
	return r.render(p)
}

func saveSettings(r *request) error {
	p, f, err := r.settingsPage()
	if err != nil {
		return err
	}
	changed, emptied, err := f.read(r)
	reached := reachedLimits(changed, r.crawl.GetProgress())
	if err == nil && r.value("resume") != "" && reached != nil {
		err = invalidField(reached[0], "that limit is reached too: give a higher one, or none")
	}
	var reply *furrowv1.UpdateCrawlResponse
	if err == nil {
		resets := &fieldmaskpb.FieldMask{Paths: slices.Concat(emptied, editedRules(changed))}
		reply, err = r.api.UpdateCrawl(r.ctx, &furrowv1.UpdateCrawlRequest{
			Name: r.crawl.GetName(), Settings: changed, ResetMask: resets,
		})
	}
	if err != nil {
		f.blame(err)
		return r.renderProblem(p, err)
	}
	stuck := len(reachedLimits(reply.GetCrawl().GetSettings(), reply.GetCrawl().GetProgress())) > 0
	switch {
	case r.value("resume") != "" && stuck:
		return r.redirect(r.link("settings", "resume", "1"), "This limit is still reached. Raise it, or empty it.")
	case r.value("resume") != "":
		return resumeCrawl(r)
	case changesTopic(changed, emptied):
		return r.redirect(r.link("settings"),
			"Saved. The topic holds for pages from now on. To apply it to the stored ones, choose “Judge again” below.")
	case stuck:
		return r.redirect(r.link("settings"), "Saved. The crawl has reached a limit, and fetches no more.")
	case !isActive(reply.GetCrawl()):
		return r.redirect(r.link("settings"), "Saved. The crawl is not running: Resume goes on with these settings.")
	default:
		return r.redirect(r.link("settings"), "Saved.")
	}
}

// editedRules names the lists that the form holds in full. They are reset first, or the lines would only be added.
func editedRules(changed *furrowv1.CrawlSettings) (names []string) {
	for _, f := range fieldsNamed("include", "exclude") {
		if changed.ProtoReflect().Has(descriptorOf(f)) {
			names = append(names, f.Name)
		}
	}
	return names
}

func changesTopic(changed *furrowv1.CrawlSettings, emptied []string) bool {
	fields := fieldsNamed("keywords", "about", "match", "also", "topic", "topic_file", "literal")
	return slices.ContainsFunc(fields, func(f field) bool {
		return changed.ProtoReflect().Has(descriptorOf(f)) || slices.Contains(emptied, f.Name)
	})
}
