package crawl

import (
	"context"
	"errors"
	"slices"

	"google.golang.org/protobuf/proto"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/harvest"
	"github.com/furrow/furrow/server/internal/job"
	"github.com/furrow/furrow/server/internal/pluginhost"
	"github.com/furrow/furrow/server/internal/store"
)

const reclassifyBatch = 200

// reclassification judges a crawl's stored pages again. It has plugins of its own, so that a running crawl goes on meanwhile.
type reclassification struct {
	*Manager
	record    *store.Crawl
	job       job.Job
	harvester *harvest.Harvester
	scorer    *pluginhost.Slot
	amender   amender
	tally     *furrowv1.ReclassifyCrawlResponse
}

// Reclassify judges a crawl's stored pages with its present topic and plugins, and sends the differences down the stream.
func (m *Manager) Reclassify(ctx context.Context, name string) (*furrowv1.ReclassifyCrawlResponse, error) {
	record, err := m.db.Crawl(name)
	if err != nil {
		return nil, err
	}
	settings, err := m.db.Settings(record.ID)
	if err != nil {
		return nil, err
	}
	revision, err := m.db.Revision(record.ID)
	if err != nil {
		return nil, err
	}
	plugins, err := openPlugins(ctx, m.Plugins, settings, everySlot)
	if err != nil {
		return nil, err
	}
	defer plugins.close()
	j := job.Job{Settings: job.NewSettings(withDefaults(settings)), Revision: revision}
	j.Settings.KeepHtml, j.Settings.Forms = nil, nil
	c := &reclassification{
		Manager: m, record: record, job: j, scorer: plugins[scorerSlot], tally: &furrowv1.ReclassifyCrawlResponse{},
		harvester: &harvest.Harvester{Extractor: plugins[extractorSlot], Classifier: plugins[classifierSlot]},
		amender:   amender{m.db, record.ID, scheduleOf(settings)},
	}
	return c.tally, c.run(ctx)
}

// run takes the on-topic copies first. Otherwise one could be sent as new in place of its retracted original, only to be retracted too.
func (c *reclassification) run(ctx context.Context) error {
	done := map[int64]bool{}
	err := c.walk(func(entry *store.URL, stored *store.Judged) error {
		if stored == nil || !stored.Verdict.GetRelevant() {
			return nil
		}
		done[entry.ID] = true
		return c.judge(ctx, entry, stored)
	}, furrowv1.Reason_REASON_DUPLICATE)
	if err != nil {
		return err
	}
	return c.walk(func(entry *store.URL, stored *store.Judged) error {
		if done[entry.ID] {
			return nil
		}
		return c.judge(ctx, entry, stored)
	}, furrowv1.Reason_REASON_DELIVERED, furrowv1.Reason_REASON_DUPLICATE, furrowv1.Reason_REASON_OFF_TOPIC, furrowv1.Reason_REASON_NOT_ARTICLE)
}

func (c *reclassification) walk(visit func(*store.URL, *store.Judged) error, reasons ...furrowv1.Reason) error {
	for after := int64(0); ; {
		batch, err := c.db.URLsAfter(c.record.ID, after, reasons, reclassifyBatch)
		if len(batch) == 0 {
			return err
		}
		for _, entry := range batch {
			stored, err := c.db.JudgedAt(entry.ID)
			if after = entry.ID; err == nil {
				err = visit(entry, stored)
			}
			if errors.Is(err, pluginhost.ErrPage) {
				c.tally.Failed++
			} else if err != nil {
				return err
			}
		}
	}
}

func (c *reclassification) judge(ctx context.Context, entry *store.URL, stored *store.Judged) error {
	result, err := c.read(ctx, entry, stored)
	if result == nil || err != nil {
		return err
	}
	var to *store.Judged
	switch {
	case result.Page == nil:
		return pluginhost.ErrPage
	case result.Story != nil:
		to = revised(entry, stored, result)
	case stored != nil:
		to = withdrawn(stored)
	}
	if to != nil && to.Verdict.GetRelevant() {
		if err := c.scorer.Call(ctx, func(ctx context.Context, p *pluginhost.Process) error {
			_, err := score(ctx, p, nil, nil, to)
			return err
		}); err != nil {
			return err
		}
	}
	if c.tally.Pages++; to == nil {
		return nil
	}
	return c.inTurn(ctx, c.record, func(r *run) error { return c.commit(r, stored, to) })
}

// read returns nil if nothing of the page is kept.
func (c *reclassification) read(ctx context.Context, entry *store.URL, stored *store.Judged) (*job.Result, error) {
	j := c.job
	j.URL = entry.Address
	switch document, err := c.db.Document(entry.ID); {
	case document != nil:
		c.tally.Extracted++
		return c.harvester.ReadKept(ctx, j, document)
	case err != nil || stored == nil || entry.Reason == furrowv1.Reason_REASON_NOT_ARTICLE:
		return nil, err
	}
	result, err := c.harvester.ClassifyKept(ctx, j, proto.CloneOf(stored.Page))
	result.Story.Canonical, result.Plugins = stored.Story.Canonical, slices.Concat(stored.Plugins[:min(len(stored.Plugins), 1)], result.Plugins)
	return result, err
}

// commit leaves a page alone that the crawl has edited, retired or removed since it was read.
func (c *reclassification) commit(r *run, read, to *store.Judged) error {
	entry, err := c.db.URL(to.URLID)
	if entry == nil || entry.Reason == furrowv1.Reason_REASON_RETIRED {
		return err
	}
	stored, err := c.db.JudgedAt(to.URLID)
	if err != nil || (stored == nil) != (read == nil) || stored != nil && !store.SamePage(stored.Page, read.Page) {
		return err
	}
	changes, err := c.amender.amend(entry, stored, to)
	if err != nil || len(changes) == 0 {
		return err
	}
	if to.Retired {
		entry.Reason, entry.Detail = furrowv1.Reason_REASON_NOT_ARTICLE, ""
	}
	if err := c.db.Update(func(t *store.Tx) { writeAmendments(t, c.record.ID, changes) }); err != nil {
		return err
	}
	for _, change := range changes {
		switch change.kind {
		case furrowv1.EventKind_EVENT_KIND_NEW:
			c.tally.Added++
		case furrowv1.EventKind_EVENT_KIND_UPDATED:
			c.tally.Updated++
		case furrowv1.EventKind_EVENT_KIND_RETRACTED:
			c.tally.Retracted++
		}
	}
	if r == nil {
		return nil
	}
	return r.amended(changes)
}
