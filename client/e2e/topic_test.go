package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

const (
	beeWords   = "hive honey queen pollen nectar swarm"
	chessWords = "gambit rook bishop checkmate pawn endgame"
)

// about makes paragraphs that each use all of some words, and otherwise depend on the key alone.
func about(words, key string) string {
	return strings.ReplaceAll(prose(key, 4), "<p>The", "<p>The "+words)
}

func plain(html string) string {
	return strings.NewReplacer("<p>", "", "</p>", " ").Replace(html)
}

func examplesAbout(t *testing.T, words string, n int) string {
	var lines strings.Builder
	for i := range n {
		fmt.Fprintf(&lines, "{\"headline\": \"Item %d\", \"text\": %q}\r\n", i, plain(about(words, fmt.Sprint(words, i))))
	}
	return writeFile(t, "examples.jsonl", "\uFEFF"+lines.String())
}

// figures reads the rows that eval, compare and train write.
func figures(t *testing.T, lines string) (rows []map[string]any) {
	t.Helper()
	for line := range strings.Lines(lines) {
		var row map[string]any
		check(t, json.Unmarshal([]byte(line), &row))
		rows = append(rows, row)
	}
	return rows
}

func hasFigures(t *testing.T, row map[string]any, want string) {
	t.Helper()
	for pair := range strings.FieldsSeq(want) {
		name, value, _ := strings.Cut(pair, "=")
		equal(t, name, fmt.Sprint(row[name]), value)
	}
}

func accepts(t *testing.T, topicFile, text string) bool {
	t.Helper()
	input := writeFile(t, "in.jsonl", fmt.Sprintf(`{"text": %q}`, text))
	return decode[furrowv1.Verdict](t, furrow(t, "classify", "--topic", topicFile, input).stdout)[0].GetRelevant()
}

func withoutWordNet(t *testing.T, args ...string) result {
	t.Helper()
	cmd := command(t, "furrow", args...)
	cmd.Env = append(os.Environ(), "WNHOME="+t.TempDir())
	r := finish(cmd)
	equal(t, "exit status, with "+r.stderr, r.code, 0)
	return r
}

func needsWordNet(t *testing.T) {
	if strings.Contains(furrow(t, "topic", "init", "--keywords", "cattle").stderr, "WordNet is not installed") {
		lacks(t, "WordNet")
	}
}

func TestTopicInitWritesAFileThatCrawls(t *testing.T) {
	w := serve(t, pages{"/": links("/bees", "/chess"), "/bees": retold("A", about(beeWords, "a")), "/chess": retold("B", about(chessWords, "b"))})
	file := filepath.Join(t.TempDir(), "bees.yaml")
	furrow(t, "topic", "init", "--keywords", "honey; hive, no: #1 swarm", "--name", "bees", "--seed", home, "-o", file)
	found := decode[furrowv1.Article](t, furrow(t, "crawl", "--topic", file, "--proxy", w.URL, "--delay", "0s").stdout)
	equal(t, "articles", paths(found), "/bees")
	equal(t, "crawl", found[0].GetCrawl(), "bees")

	contains(t, fails(t, "topic", "init", "--keywords", "chess", "-o", file), "exists", "--force")
	equal(t, "the file is as it was", accepts(t, file, beeWords), true)
	furrow(t, "topic", "init", "--keywords", "gambit", "-o", file, "--force")
	equal(t, "the file is replaced", accepts(t, file, beeWords), false)

	contains(t, fails(t, "topic", "init"), "--keywords")
	contains(t, fails(t, "topic", "init", "--keywords", "the, of"), "--keywords", "stop word")
	contains(t, fails(t, "topic", "init", "--keywords", "bee", "-o", filepath.Join(file, "x", "y")), "no folder")
	contains(t, fails(t, "topic", "unit"), "init or train")
}

func TestTopicInitShowsTheExpansion(t *testing.T) {
	t.Parallel()
	needsWordNet(t)
	contains(t, furrow(t, "topic", "init", "--keywords", "cattle, livestock").stdout, "Bos taurus", "cattle: synonyms", "cattle: narrower terms")
}

func TestWithoutWordNetTheCLISaysOnceWhatItWouldAdd(t *testing.T) {
	w := serve(t, pages{"/": retold("A", about(beeWords, "a"))})
	const notice = "synonyms, narrower terms and parts"
	equal(t, "notices of init", strings.Count(withoutWordNet(t, "topic", "init", "--keywords", "honey").stderr, notice), 1)
	for _, strategy := range []string{"focused", "semantic"} {
		crawl := []string{"crawl", "--keywords", "honey", "--seed", home, "--strategy", strategy, "--proxy", w.URL, "--delay", "0s", "--db", filepath.Join(t.TempDir(), "db")}
		first := withoutWordNet(t, crawl...)
		equal(t, "articles", paths(decode[furrowv1.Article](t, first.stdout)), "/")
		equal(t, "notices of "+strategy, strings.Count(first.stderr, notice), 1)
		equal(t, "notices on resuming", strings.Count(withoutWordNet(t, crawl...).stderr, notice), 0)
	}
}

func TestTopicTrainLearnsFromEveryKindOfFile(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	for name, content := range map[string]string{
		"page.html":           retold("Saved page", about(beeWords, "page")),
		"page_files/logo.txt": "not an example",
		".hidden":             "nor this",
		"deeper/note.txt":     "A note\r\n" + plain(about(beeWords, "note")) + " See https://bees.test/more",
		"array.json":          fmt.Sprintf("[\n  {\n    \"html\": %q\n  }\n]", retold("Listed", about(beeWords, "listed"))),
		"paper.pdf":           "%PDF-1.7",
	} {
		check(t, os.MkdirAll(filepath.Dir(filepath.Join(folder, name)), 0o700))
		check(t, os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600))
	}
	good, file := examplesAbout(t, beeWords, 7), filepath.Join(t.TempDir(), "bees.yaml")
	r := furrow(t, "topic", "train", "--good", folder, "--good", good, "--good", good, "--bad", examplesAbout(t, chessWords, 10), "-o", file)
	hasFigures(t, figures(t, r.stdout)[0], "good=10 bad=10 folds=5 precision=1 recall=1")
	contains(t, r.stderr, "paper.pdf is left out: it is a PDF", "line 7 is left out: it repeats")
	equal(t, "a new text on bees", accepts(t, file, plain(about(beeWords, "new"))), true)
	equal(t, "a new text on chess", accepts(t, file, plain(about(chessWords, "new"))), false)
}

func TestTopicTrainKeepsTheTopicThatItIsGiven(t *testing.T) {
	t.Parallel()
	base := writeFile(t, "base.yaml", "name: apiary # mine\nterms: [beekeeping]\nexclude: [mead]\n")
	r := furrow(t, "topic", "train", "--topic", base, "--good", examplesAbout(t, beeWords, 5), "--bad", examplesAbout(t, chessWords, 5))
	contains(t, r.stdout, "name: apiary # mine", "beekeeping", "corrections:")
	contains(t, r.stderr, "Precision 1.000 and recall 1.000", "50% are on topic", "With so few")
	file := writeFile(t, "trained.yaml", r.stdout)
	equal(t, "on topic", accepts(t, file, beeWords), true)
	equal(t, "excluded", accepts(t, file, beeWords+" mead mead"), false)
}

func TestTopicTrainFetchesURLsWithACrawlsPoliteness(t *testing.T) {
	site := pages{"/robots.txt": "User-agent: *\nDisallow: /secret", "/moved": redirect("/bee/2"), "/gone": reply(http.StatusNotFound, "")}
	for i := range 3 {
		site[fmt.Sprint("/bee/", i)] = retold("Bees", about(beeWords, fmt.Sprint("bee", i))) + links("/never")
		site[fmt.Sprint("/chess/", i)] = retold("Chess", about(chessWords, fmt.Sprint("chess", i)))
	}
	w := serve(t, site)
	list := writeFile(t, "good.txt", "My list\n"+home+"/bee/0\n"+home+"/bee/1?utm_source=mail\n"+home+"/moved\n"+home+"/secret\n"+home+"/gone\n")
	args := []string{"topic", "train", "--good", list, "--bad", home + "/chess/0", "--bad", home + "/chess/1", "--bad", writeFile(t, "bad.jsonl", `{"url": "`+home+`/chess/2"}`)}
	r := furrow(t, append(args, "--proxy", w.URL, "--delay", "30ms")...)
	contains(t, r.stderr, "3 good and 3 bad", "/secret is left out", "robots.txt", "/gone is left out", "404")
	equal(t, "forbidden or unlisted requests", len(w.requests("/secret"))+len(w.requests("/never")), 0)
	equal(t, "the delay holds", shortestGap(w.requests("")) >= 30*time.Millisecond, true)
	contains(t, fails(t, append(args, "--server", startDaemon(t, w).address)...), "cannot go with --server")
}

func TestTopicTrainKeepsTheAddressGuard(t *testing.T) {
	w := serve(t, pages{"*": story("Private")})
	contains(t, fails(t, "topic", "train", "--good", w.URL+"/a", "--bad", examplesAbout(t, chessWords, 3)), "--allow-private")
	equal(t, "requests", len(w.requests("")), 0)
}

func TestTopicTrainNamesWhatIsWrong(t *testing.T) {
	t.Parallel()
	good, bad := examplesAbout(t, beeWords, 3), examplesAbout(t, chessWords, 3)
	contains(t, fails(t, "topic", "train", "--good", good), "--bad")
	contains(t, fails(t, "topic", "train", "--good", good, "--bad", "missing.txt"), "no file or folder missing.txt")
	contains(t, fails(t, "topic", "train", "--good", good, "--bad", examplesAbout(t, chessWords, 2)), "--bad: give at least 3")
	contains(t, fails(t, "topic", "train", "--good", good, "--bad", bad, "--bad", good), "their text is the same")
	contains(t, fails(t, "topic", "train", "--good", good, "--bad", writeFile(t, "bad.jsonl", "{}\n{oops}\n")), "bad.jsonl: line 2")
	contains(t, fails(t, "topic", "train", "--good", good, "--bad", "ftp://farm.test/a"), "ftp://farm.test/a")
}
