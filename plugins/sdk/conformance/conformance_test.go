package conformance

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/furrow/furrow/plugins/sdk"
)

// faultEnv makes the test's own program serve as a plugin with that fault.
const faultEnv = "CONFORMANCE_TEST_FAULT"

func TestMain(m *testing.M) {
	fault, isPlugin := os.LookupEnv(faultEnv)
	if !isPlugin {
		os.Exit(m.Run())
	}
	plugin := sdk.Plugin{Name: "test", Version: "1", Batches: true}
	if strings.HasPrefix(fault, "extractor") {
		plugin.NewExtractor = func(sdk.Topic) (sdk.Extractor, error) { return &extractor{fault: fault}, nil }
	} else {
		plugin.NewClassifier = func(sdk.Topic) (sdk.Classifier, error) { return &classifier{fault: fault}, nil }
	}
	sdk.Serve(plugin)
}

// extractor has a cache of documents.
type extractor struct {
	fault  string
	bySize sync.Map
}

func (e *extractor) Extract(_ context.Context, source sdk.Source) (sdk.Page, error) {
	html := source.HTML
	if e.fault != "extractor that keeps the HTML" {
		html = bytes.Clone(html)
	}
	cached, _ := e.bySize.LoadOrStore(len(html), html)
	return sdk.Page{Kind: sdk.KindOther, Headline: string(cached.([]byte)[:40])}, nil
}

type classifier struct {
	fault string
	calls atomic.Int64
}

func (c *classifier) Classify(context.Context, sdk.Document, sdk.ClassifyOptions) (sdk.Verdict, error) {
	switch c.fault {
	case "moody":
		return sdk.Verdict{Relevance: 1 / float64(c.calls.Add(1))}, nil
	case "out of range":
		return sdk.Verdict{Relevance: 7}, nil
	default:
		return sdk.Verdict{Relevance: 0.25}, nil
	}
}

func brokenRules(t *testing.T, path string) (broken []string) {
	for name, err := range Check(t.Context(), path) {
		if err != nil {
			broken = append(broken, name+": "+err.Error())
		}
	}
	return broken
}

func TestAFaultIsNamedAndASoundPluginPasses(t *testing.T) {
	for fault, want := range map[string]string{
		"none": "", "moody": "same", "out of range": "relevance",
		"extractor": "", "extractor that keeps the HTML": "overwritten",
	} {
		t.Setenv(faultEnv, fault)
		got := strings.Join(brokenRules(t, os.Args[0]), "\n")
		if !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s: got %q, want %q", fault, got, want)
		}
	}
}

func TestAProgramThatIsNoPluginFailsOnlyTheHandshake(t *testing.T) {
	path := filepath.Join(t.TempDir(), "hello")
	if err := os.WriteFile(path, []byte("#!/bin/sh\necho hello\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	got := brokenRules(t, path)
	if len(got) != 1 || !strings.HasPrefix(got[0], `completes the handshake: its first line is "hello`) {
		t.Errorf("got %q", got)
	}
}
