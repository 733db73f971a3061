package pdf

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestLinesBecomeParagraphsWithoutRunningHeads(t *testing.T) {
	doc := parse(`<title>Microsoft Word - crop.docx</title><meta name="CreationDate" content="2024-03-01T10:00:00+01"/><pre>
Crop Report
Wheat stands well in the north, where rain fell in
March and the soil is still moist.
Barley is late in all of the districts, and a third of
Page 1 of 3
` + "\fCrop Report\nit has not been sown.\nPage 2 of 3\n\fCrop Report\nOats <b> & rye\nPage 3 of 3\n\f</pre>")
	got := fmt.Sprintf("%s|%s|%s", doc.Title, doc.Created.UTC().Format(time.DateTime), strings.Join(doc.Paragraphs, "|"))
	want := "Crop Report|2024-03-01 09:00:00|Wheat stands well in the north, where rain fell in March and the soil is still moist.|" +
		"Barley is late in all of the districts, and a third of it has not been sown.|Oats <b> & rye"
	if got != want {
		t.Errorf("got %s", got)
	}
}

func TestTitleOfTheFileCountsUnlessAProgramLeftIt(t *testing.T) {
	for title, want := range map[string]string{
		"Hay &amp; straw in 2024": "Hay & straw in 2024", "": "First heading", "untitled": "First heading",
		"report_v2": "First heading", "Final.indd": "First heading",
	} {
		if got := parse("<title>" + title + "</title><pre>\nDEFRA\n\nFirst heading\n\nText.</pre>").Title; got != want {
			t.Errorf("%q: got %q", title, got)
		}
	}
}

// standIn puts a script in the place of pdftotext.
func standIn(t *testing.T, script string) {
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, program), []byte("#!/bin/sh\n"+script), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", folder+":"+os.Getenv("PATH"))
}

func TestConversionThatHangsIsGivenUp(t *testing.T) {
	standIn(t, "exec sleep 600")
	if _, err := Read(t.Context(), nil, 50*time.Millisecond); !errors.Is(err, ErrUnreadable) || !strings.Contains(err.Error(), "50ms") {
		t.Errorf("got %v", err)
	}
}

func TestEndlessTextIsCutAndMarked(t *testing.T) {
	standIn(t, "echo '<pre>'; exec yes 'and more hay'")
	doc, err := Read(t.Context(), nil, time.Minute)
	if err != nil || !doc.Partial || len(strings.Join(doc.Paragraphs, "")) > maxTextBytes {
		t.Errorf("got %v", err)
	}
}
