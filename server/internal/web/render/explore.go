package render

import (
	"errors"
	"fmt"
	"slices"

	"github.com/chromedp/chromedp"
)

// The bounds of the search, beside the timeout.
const (
	maxClicks  = 150
	maxScrolls = 300
	maxDepth   = 3
	// maxFruitlessScrolls is how many scrolls in a row may show nothing new.
	maxBarren = 15
	// listLinks is how many new links a click must show for the result to be explored as a list.
	listLinks = 5
)

var errLimitReached = errors.New("the search is at its limit")

// view is what a state offers.
type view struct {
	URL      string
	Exits    []string
	Links    []string
	Controls []control
}

// items lists the links and controls of a state. A state with no new item counts as seen before.
func (v view) items() []string {
	items := slices.Clone(v.Links)
	for _, c := range v.Controls {
		items = append(items, c.key())
	}
	return items
}

func (v view) find(key string) int {
	return slices.IndexFunc(v.Controls, func(c control) bool { return c.key() == key })
}

// place is a state, known by the controls that lead to it from the loaded page.
type place []string

// explorer searches the states of a listing, breadth first.
type explorer struct {
	tab   *tab
	view  view
	trail trail
	// claimed holds the controls that are already assigned to a place, so that a menu is tried only once.
	claimed         set
	clicks, scrolls int
	// moving is whether the last scroll moved anything.
	moving bool
}

func newExplorer(t *tab) *explorer {
	return &explorer{tab: t, claimed: set{}, trail: trail{links: set{}}}
}

func (e *explorer) explore() error {
	var err error
	e.view, err = evaluate[view](e.tab, surveyScript)
	if err != nil {
		return err
	}
	e.trail.links.add(e.view.Links...)
	for queue := []place{nil}; len(queue) > 0; queue = queue[1:] {
		further, err := e.explorePlace(queue[0])
		if err != nil {
			return err
		}
		queue = append(queue, further...)
	}
	return nil
}

// explorePlace loads the whole list at a place and clicks each of its controls. It returns the places to explore next.
func (e *explorer) explorePlace(at place) (further []place, _ error) {
	if len(at) > 0 {
		if arrived, err := e.replayClicks(at); !arrived {
			return nil, err
		}
	}
	var keys []string
	if _, err := e.loadAll(func() bool {
		keys = append(keys, e.claim()...)
		return false
	}); err != nil {
		return nil, err
	}
	home := e.view.URL
	for _, key := range keys {
		if found, err := e.reveal(at, home, key); err != nil {
			return nil, err
		} else if !found {
			continue
		}
		home = e.view.URL
		known := len(e.trail.links)
		if err := e.click(e.view.find(key)); err != nil {
			return nil, err
		}
		newLinks := len(e.trail.links) - known
		goesOn := newLinks >= listLinks || newLinks > 0 && slices.ContainsFunc(e.view.Controls, control.loadsMore)
		if len(at)+1 < maxDepth && (goesOn || slices.ContainsFunc(e.view.Controls, e.isUnclaimed)) {
			further = append(further, append(slices.Clone(at), key))
		}
	}
	return further, nil
}

func (e *explorer) isUnclaimed(c control) bool {
	return !e.claimed[c.key()] && c.isSafe() && !c.loadsMore()
}

func (e *explorer) claim() (keys []string) {
	for _, c := range e.view.Controls {
		if e.isUnclaimed(c) {
			e.claimed.add(c.key())
			keys = append(keys, c.key())
		}
	}
	return keys
}

// loadAll scrolls and clicks "load more" until the list ends, or until enough returns true.
func (e *explorer) loadAll(enough func() bool) (bool, error) {
	seen, useless := set{}, set{}
	seen.add(e.view.items()...)
	for barren := 0; !enough(); {
		moved, err := e.scroll(barren < maxBarren)
		if err != nil {
			return false, err
		}
		if seen.add(e.view.items()...) > 0 {
			barren = 0
			continue
		}
		if moved {
			barren++
			continue
		}
		// The last such control is the likeliest: a list's button comes after the list, and a menu's "More" before it.
		more := len(e.view.Controls) - 1
		for more >= 0 && (!e.view.Controls[more].loadsMore() || useless[e.view.Controls[more].kind()]) {
			more--
		}
		if more < 0 {
			return false, nil
		}
		kind := e.view.Controls[more].kind()
		if err := e.click(more); err != nil {
			return false, err
		}
		barren = 0
		useless[kind] = seen.add(e.view.items()...) == 0
	}
	return true, nil
}

// reveal brings a control of a place back into view by the cheapest means.
func (e *explorer) reveal(at place, home, key string) (bool, error) {
	if e.view.URL != home {
		if err := e.act("history.back()", briefQuiet); err != nil {
			return false, err
		}
	}
	if e.view.find(key) >= 0 {
		return true, nil
	}
	if err := e.record(stepQuiet); err != nil || e.view.find(key) >= 0 {
		return err == nil, err
	}
	if arrived, err := e.replayClicks(at); !arrived {
		return false, err
	}
	return e.seek(key)
}

// replayClicks loads the page again and repeats the clicks that led to a place.
func (e *explorer) replayClicks(to place) (bool, error) {
	if e.tab.outOfTime() {
		return false, errLimitReached
	}
	if err := e.tab.load(); err != nil {
		return false, err
	}
	if err := e.record(briefQuiet); err != nil {
		return false, err
	}
	for _, key := range to {
		if found, err := e.seek(key); !found {
			return false, err
		}
		if err := e.click(e.view.find(key)); err != nil {
			return false, err
		}
	}
	return true, nil
}

func (e *explorer) seek(key string) (bool, error) {
	return e.loadAll(func() bool { return e.view.find(key) >= 0 })
}

func (e *explorer) click(index int) error {
	e.clicks++
	if e.clicks > maxClicks {
		return errLimitReached
	}
	e.tab.relay.readOnly.Store(!e.view.Controls[index].loadsMore())
	return e.act(fmt.Sprintf(clickScript, index), stepQuiet)
}

// scroll moves on if it may and can. Otherwise it gives the end of the list time to grow.
func (e *explorer) scroll(may bool) (moved bool, err error) {
	if e.tab.outOfTime() {
		return false, errLimitReached
	}
	if may && e.scrolls < maxScrolls {
		moved, err = evaluate[bool](e.tab, scrollScript)
		if err != nil {
			return false, err
		}
	}
	wasMoving := e.moving
	e.moving = moved
	if moved {
		e.scrolls++
		return true, e.record(briefQuiet)
	}
	if wasMoving {
		return false, e.record(stepQuiet)
	}
	return false, nil
}

func (e *explorer) act(script string, quiet int) error {
	if e.tab.outOfTime() {
		return errLimitReached
	}
	if _, err := evaluate[chromedp.Void](e.tab, script); err != nil {
		return err
	}
	return e.record(quiet)
}

// record waits until the page is idle, and notes what is new in it.
func (e *explorer) record(quiet int) (err error) {
	if err := e.tab.waitIdle(quiet); err != nil {
		return err
	}
	e.view, err = evaluate[view](e.tab, surveyScript)
	if err != nil {
		return err
	}
	for _, url := range append(e.view.Exits, e.view.URL) {
		e.trail.addRoute(e.tab.req.URL, url)
	}
	if e.trail.links.add(e.view.Links...) == 0 {
		return nil
	}
	state, err := e.tab.snapshot()
	if err != nil {
		return err
	}
	return e.trail.addState(state, e.view.Links, e.tab.req.MaxBytes)
}
