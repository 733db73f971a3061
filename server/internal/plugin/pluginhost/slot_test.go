package pluginhost

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func openSlot(t *testing.T, h *Host) *Slot {
	s, err := h.Open(t.Context(), specOf(h, "any"))
	check(t, err)
	t.Cleanup(s.Close)
	return s
}

func callSlot(t *testing.T, s *Slot, headline string) (o outcome) {
	o.err = s.Call(t.Context(), o.classify(headline))
	return o
}

func TestRefusalSetsThePageAsideWithoutARestart(t *testing.T) {
	h := newHost(t, time.Minute)
	s := openSlot(t, h)
	wantError(t, callSlot(t, s, "refuse").err, ErrPage, "the classifier obedient says: refused as asked")
	check(t, callSlot(t, s, "fine").err)
	if n := h.Restarts(classifierKind); n != 0 {
		t.Errorf("%d restarts", n)
	}
}

func TestPageThatCrashesThePluginGetsThreeAttempts(t *testing.T) {
	h := newHost(t, time.Minute)
	s := openSlot(t, h)
	wantError(t, callSlot(t, s, "crash").err, ErrPage, "crashed on this page 3 times")
	check(t, callSlot(t, s, "fine").err)
	if n := h.Restarts(classifierKind); n != 3 {
		t.Errorf("%d restarts", n)
	}
}

func TestPageThatHangsThePluginIsSetAside(t *testing.T) {
	s := openSlot(t, newHost(t, 50*time.Millisecond))
	wantError(t, callSlot(t, s, newBarrier(t).order()).err, ErrPage, "hung on this page 3 times")
}

func TestSlowCallHasTheTimeOfManyPages(t *testing.T) {
	s := openSlot(t, newHost(t, time.Minute))
	check(t, s.CallSlow(t.Context(), func(ctx context.Context, _ *Process) error {
		if deadline, _ := ctx.Deadline(); time.Until(deadline).Round(10*time.Minute) != 20*time.Minute {
			t.Errorf("it has %s", time.Until(deadline))
		}
		return nil
	}))
}

func TestPageCaughtInAnothersCrashIsTriedAgain(t *testing.T) {
	s, b := openSlot(t, newHost(t, time.Minute)), newBarrier(t)
	innocent := inBackground(func() outcome { return callSlot(t, s, b.order()) })
	b.arrival()
	guilty := inBackground(func() outcome { return callSlot(t, s, "crash") })
	check(t, b.arrival().Close())
	check(t, (<-innocent).err)
	wantError(t, (<-guilty).err, ErrPage, "crashed")
}

func TestFailedPreparationIsNotThePagesFault(t *testing.T) {
	s, failure := openSlot(t, newHost(t, time.Minute)), errors.New("no state")
	err := s.CallPrepared(t.Context(), func(context.Context, *Process) error { return failure }, new(outcome).classify("fine"))
	if !errors.Is(err, failure) || errors.Is(err, ErrPage) {
		t.Errorf("got %v", err)
	}
}

func TestReplaceHandsOverAndCloseRefuses(t *testing.T) {
	h := newHost(t, time.Minute)
	s, next := openSlot(t, h), openSlot(t, h)
	old, want := s.Process(), callSlot(t, next, "fine")
	s.Replace(next)
	if got := callSlot(t, s, "fine"); got != want || got.err != nil || !old.dead() {
		t.Errorf("got %v, want %v; the old process is dead: %v", got, want, old.dead())
	}
	s.Close()
	wantError(t, callSlot(t, s, "fine").err, ErrUnavailable, "it was stopped")
}

func TestOpenSaysWhyAProgramCannotServe(t *testing.T) {
	h := newHost(t, time.Minute)
	open := func(change func(*Spec)) error {
		spec := specOf(h, "any")
		change(&spec)
		_, err := h.Open(t.Context(), spec)
		return err
	}
	err := open(func(s *Spec) { s.Kind = furrowv1.PluginKind_PLUGIN_KIND_SCORER })
	wantError(t, err, ErrUnavailable, "is no scorer: it calls itself classifier")
	err = open(func(s *Spec) { s.Path += "-missing" })
	wantError(t, err, ErrUnavailable, "failed its handshake")
	err = open(func(s *Spec) { s.Strategy = "bfs" })
	if _, ok := errors.AsType[*StrategyError](err); !ok {
		t.Errorf("an unknown strategy: got %v", err)
	}
}

func TestOnlyProgramsInTheFolderCanBeNamed(t *testing.T) {
	h := newHost(t, time.Minute)
	want := specOf(h, "").Path
	check(t, os.WriteFile(filepath.Join(h.folder(), "notes"), nil, 0o600))
	for _, name := range []string{"", "furrow-classifier"} {
		if path, err := h.Find(classifierKind, name); path != want || err != nil {
			t.Errorf("%q: got %s, %v", name, path, err)
		}
	}
	for _, name := range []string{"notes", want, "./furrow-classifier", ".."} {
		_, err := h.Find(classifierKind, name)
		wantError(t, err, ErrUnknown, "which has: furrow-classifier")
	}
}
