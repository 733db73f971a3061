package e2e

import (
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// pdfOf makes a file of one page.
func pdfOf(info string, lines ...string) string {
	content := "BT /F 11 Tf 14 TL 50 780 Td\n"
	for _, line := range lines {
		content += "(" + line + ") '\n"
	}
	file, offsets := "%PDF-1.4\n", ""
	for i, object := range []string{
		"<</Type/Catalog/Pages 2 0 R>>", "<</Type/Pages/Kids[3 0 R]/Count 1>>",
		"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 4 0 R/Resources<</Font<</F 5 0 R>>>>>>",
		fmt.Sprintf("<</Length %d>>\nstream\n%sET\nendstream", len(content)+2, content),
		"<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>", "<<" + info + ">>",
	} {
		offsets += fmt.Sprintf("%010d 00000 n \n", len(file))
		file += fmt.Sprintf("%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return file + fmt.Sprintf("xref\n0 7\n0000000000 65535 f \n%strailer\n<</Size 7/Root 1 0 R/Info 6 0 R>>\nstartxref\n%d\n%%%%EOF\n",
		offsets, len(file))
}

func reportSite() pages {
	asPDF := func(file string) http.HandlerFunc {
		return reply(http.StatusOK, file, "Content-Type", "application/pdf")
	}
	return siteOf(pages{
		"/crop.pdf": asPDF(pdfOf("/Title(Wheat & barley outlook)/Author(Ministry of Farming)/CreationDate(D:20240301100000+01'00')",
			"The wheat harvest will be larger than last year, and farmers have sown",
			"more barley in the north, where yields of <5 tonnes & less are common.")),
		"/download?id=2": reply(http.StatusOK, pdfOf("", "Cattle on feed", "",
			"Feedlots held more cattle in May than in any month since the drought,",
			"and the price of calves at auction has risen with the demand for beef."), "Content-Type", "application/octet-stream"),
		"/scan.pdf":   asPDF(pdfOf("/Title(Scanned)")),
		"/broken.pdf": asPDF("%PDF-1.4\nand nothing else"),
		"/large.pdf":  asPDF(pdfOf("", strings.Repeat("hay ", 5000))),
	})
}

func TestLinkedPDFsBecomeArticlesOnceThatIsAskedFor(t *testing.T) {
	needsProgram(t, "pdftotext")
	folder := t.TempDir()
	d := startDaemon(t, serve(t, reportSite()), "--warc", folder)
	equal(t, "articles without --pdf", len(d.crawl(&settings{MaxPageBytes: new(int64(10_000))})), 0)
	d.explains("/crop.pdf", "DOWNLOAD")

	articles := d.crawl(&settings{Pdf: new(true)})
	equal(t, "articles", paths(articles), "/crop.pdf /download?id=2")
	byHeadline := map[string]*furrowv1.Article{}
	for _, a := range articles {
		byHeadline[a.GetHeadline()] = a
	}
	crop := byHeadline["Wheat & barley outlook"]
	equal(t, "text", crop.GetText(), "The wheat harvest will be larger than last year, and farmers have sown "+
		"more barley in the north, where yields of <5 tonnes & less are common.")
	equal(t, "the rest", fmt.Sprintln(crop.GetPublishedAt().AsTime(), crop.GetLanguage(), crop.GetTextSource()),
		"2024-03-01 09:00:00 +0000 UTC en TEXT_SOURCE_PDF\n")
	contains(t, byHeadline["Cattle on feed"].GetText(), "Feedlots held")
	d.explains("/scan.pdf", "NO_TEXT", "scan")
	d.explains("/broken.pdf", "UNREADABLE", "PDF")
	d.explains("/large.pdf", "TOO_LARGE")
	equal(t, "imported", essence(imported(t, append(warcsIn(t, folder), "--pdf")...)), essence(articles))
}

func TestMissingPdftotextIsOneErrorThatSaysHowToInstallIt(t *testing.T) {
	w := serve(t, reportSite())
	cmd := command(t, "furrow", "crawl", "--pdf", "--seed", home, "--proxy", w.URL, "--db", filepath.Join(t.TempDir(), "test.db"))
	cmd.Env = append(cmd.Environ(), "PATH="+t.TempDir())
	r := finish(cmd)
	equal(t, "exit status", r.code, 1)
	equal(t, "errors in "+r.stderr, strings.Count(r.stderr, "apt install poppler-utils"), 1)
	equal(t, "requests", len(w.requests("")), 0)
}
