package store

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"
	"pgregory.net/rapid"

	"github.com/furrow/furrow/plugins/sdk/query"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/store/search"
	"github.com/furrow/furrow/server/internal/web/dedup"
)

// searchablePages become the articles 1 to 6.
func searchablePages() []*furrowv1.Page {
	return []*furrowv1.Page{
		{Language: "en", Headline: "Bird flu in cattle", Text: "Vaccination of the cows begins.", Authors: []string{"Jo Lee"}},
		{Language: "en", Headline: "Seals die", Text: "Bird flu has reached the coast, far from any cattle.",
			Summary: "Thornby is shut.", Tags: []string{"Sponsored"}},
		{Language: "de", Headline: "Die Weizenernte", Text: "Die Kühe bleiben im Stall.", Section: "Wirtschaft"},
		{Language: "deu", Headline: "Eisen aus der Schweiz", Text: "Der Kuchen ist teuer."},
		{Language: "zh", Headline: "小麦收割", Text: "河南的奶牛"},
		{Headline: "Les chevaux", Text: "Les chevaux sont vendus dans toute la région et le pays."},
	}
}

func checkQueries(t *testing.T, s *Store) {
	t.Helper()
	for text, want := range map[string]string{
		`"bird flu" cow OR seal`:         "[1 2]",
		`"bird flu" NOT seal`:            "[1]",
		`(cow seal) OR coast`:            "[2]",
		`headline:"bird flu"`:            "[1]",
		`cattle -headline:cattle`:        "[2]",
		`vacc* OR vaccinat*`:             "[1]",
		`vaccinat*`:                      "[1]",
		`Kuh`:                            "[3]",
		`Weizen`:                         "[3]",
		`Ei`:                             "[]",
		`小麦 牛`:                           "[5]",
		`小学`:                             "[]",
		`cow NEAR/2 vaccination`:         "[1]",
		`cattle NEAR/2 coast`:            "[]",
		`=Seals OR =cow`:                 "[2]",
		`Thornby`:                        "[2]",
		`author:"Jo Lee"`:                "[1]",
		`cattle -tag:sponsored`:          "[1]",
		`section:wirtschaft`:             "[3]",
		`-language:(de OR en)`:           "[5 6]",
		`cheval region`:                  "[6]",
		`cheval OR Kühe OR vaccinations`: "[1 3 6]",
	} {
		var searched, filtered []string
		for _, hit := range must(s.Search(must(query.Parse(text)), nil, 10)) {
			searched = append(searched, fmt.Sprint(hit.ArticleID))
		}
		for _, entry := range must(s.Entries(0, &furrowv1.ArticleFilter{Match: text}, 10)).Entries {
			filtered = append(filtered, entry.Article.GetId())
		}
		slices.Sort(searched)
		if fmt.Sprint(searched) != want || fmt.Sprint(filtered) != want {
			t.Errorf("%s: search finds %v and the filter %v, want %s", text, searched, filtered, want)
		}
	}
}

func TestSearchAndFilterAgreeInEachLanguage(t *testing.T) {
	path := filepath.Join(t.TempDir(), "x.db")
	s := open(t, path)
	must(0, s.Update(func(t *Tx) {
		crawlID := t.AddCrawl("all", time.Now())
		for _, page := range searchablePages() {
			t.AddArticle(crawlID, &Article{
				Page: page, Story: &dedup.Story{}, Verdict: &furrowv1.Verdict{Relevant: true}, SeenAt: time.Now(),
			})
		}
	}))
	checkQueries(t, s)
	must(0, checkIntegrity(path))

	must(0, s.DeleteCrawl(1))
	must(0, checkIntegrity(path))
	const leftOver = `SELECT (SELECT count(*) FROM search_lists) + (SELECT count(*) FROM search_words)`
	if left := must(first(collect(s.readers, scanValue[int], leftOver))); left != 0 {
		t.Errorf("%d terms outlive their pages", left)
	}
}

func TestTheIndexOfFormatOneIsRebuilt(t *testing.T) {
	path := filepath.Join(t.TempDir(), "x.db")
	db := connect(path, "")
	db.SetMaxOpenConns(1)
	must(0, migrate(db, migrations()[:1], func(string) {}))
	must(db.Exec(`INSERT INTO crawls (name, created_at, state) VALUES ('old', 1, 3)`))
	for i, page := range searchablePages() {
		details := append([]byte{}, must(proto.Marshal(pageDetails(page)))...)
		must(db.Exec(`INSERT INTO pages VALUES (?1, ?1, '', ?2, ?3, ?4)`, i+1, page.GetHeadline(), details, page.GetText()))
		must(db.Exec(`INSERT INTO verdicts VALUES (?1, 1, ?1, ?1, 1, 0, '', '', 1, NULL, 1, 1, 1, '', x'', x'')`, i+1))
		must(db.Exec(`INSERT INTO events VALUES (?1, 1, ?1, 1, 0, '', 1, NULL)`, i+1))
		if i == 3 { // the rest still wait in the queue
			must(db.Exec(`DELETE FROM search_queue`))
		}
	}
	must(0, db.Close())
	s := open(t, path)
	checkQueries(t, s)
	must(0, checkIntegrity(path))
}

func TestTheIndexIsBuiltAtTheFirstSearchAndKeptUpFromThen(t *testing.T) {
	s := open(t, filepath.Join(t.TempDir(), "x.db"))
	add := func(crawl string) {
		texts := make([]string, 300)
		for i := range texts {
			texts[i] = fmt.Sprint(crawl, " oats ", i)
		}
		for some := range slices.Chunk(texts, 100) {
			addArticles(s, crawl, some...)
		}
	}
	add("first")
	if state := must(s.indexState()); state != (indexState{wanted: false, waiting: 300}) {
		t.Errorf("before a search: %+v", state)
	}
	if _, pages, err := s.TermFrequencies(nil); pages != 300 {
		t.Errorf("a search sees %d pages: %v", pages, err)
	}
	add("second")
	if state := must(s.indexState()); state != (indexState{wanted: true, waiting: 300 % indexBatch}) {
		t.Errorf("after a search: %+v", state)
	}
}

func TestAnIndexOfAnotherVersionIsRebuilt(t *testing.T) {
	s := open(t, filepath.Join(t.TempDir(), "x.db"))
	addArticles(s, "c", "oats", "rye")
	must(0, s.BuildIndex(t.Context()))
	must(s.writer.db.Exec(`UPDATE search_state SET version = version - 1; UPDATE search_lists SET term = upper(term)`))
	addArticles(s, "c", "more oats")
	if hits := must(s.Search(must(query.Parse("oats")), nil, 9)); len(hits) != 2 {
		t.Errorf("found %v", hits)
	}
}

func TestSearchFindsWhatIsStoredWhateverWasAddedAndRemoved(t *testing.T) {
	if testing.Short() {
		t.Skip("it makes a database for each case")
	}
	folder := t.TempDir()
	word := rapid.SampledFrom([]string{"oats", "oatmeal", "rye", "wheat"})
	phrase := func(least, most int) *rapid.Generator[string] {
		return rapid.Map(rapid.SliceOfN(word, least, most), func(words []string) string { return strings.Join(words, " ") })
	}
	rapid.Check(t, func(t *rapid.T) {
		s := must(Open(filepath.Join(must(os.MkdirTemp(folder, "")), "x.db")))
		defer func() { _ = s.Close() }()
		// The entries begin just before the end of a segment.
		must(s.writer.db.Exec(`INSERT INTO sqlite_sequence VALUES ('search_entries', ?)`, search.SegmentSize-5))
		for range 12 {
			crawl := rapid.SampledFrom([]string{"a", "b", "c"}).Draw(t, "crawl")
			record, _ := s.Crawl(crawl)
			switch action := rapid.IntRange(0, 4).Draw(t, "action"); {
			case action == 0 && record != nil:
				must(0, s.Update(func(t *Tx) { t.deleteArticle(record.ID) }))
			case action == 1:
				must(0, s.PurgeIndex())
			default:
				addArticles(s, crawl, rapid.SliceOfN(phrase(1, 6), 1, 4).Draw(t, "texts")...)
			}
			text := `"` + phrase(1, 3).Draw(t, "phrase") + `"` + rapid.SampledFrom([]string{"", " oat*", " -rye"}).Draw(t, "more")
			var searched, stored []int64
			for _, hit := range must(s.Search(must(query.Parse(text)), nil, 99)) {
				searched = append(searched, hit.ArticleID)
			}
			for _, entry := range must(s.Entries(0, &furrowv1.ArticleFilter{Match: text}, 99)).Entries {
				if entry.Kind == furrowv1.EventKind_EVENT_KIND_NEW {
					stored = append(stored, must(strconv.ParseInt(entry.Article.GetId(), 10, 64)))
				}
			}
			if slices.Sort(searched); !slices.Equal(searched, stored) {
				t.Fatalf("%s: search finds %v, and the filter %v", text, searched, stored)
			}
		}
	})
}

func TestSearchAndFilterAgreeOnEverySpellingOfAWord(t *testing.T) {
	s := open(t, filepath.Join(t.TempDir(), "x.db"))
	words := strings.Split("organic|organics|organise|CAP|cap|Cap|WHO|who|U.K.|UK|cyber|attack|cyberattack|COP|30|COP30|"+
		"of|A|a|M&S|C++|Müller|Mueller|educación|educacion|Weizen|Weizenernte|rise|rose|MPs|mps|Polska|Polsce|小麦|麦", "|")
	word := rapid.SampledFrom(words)
	gap := rapid.SampledFrom([]string{" ", " ", " ", "-", ". "})
	line := func(most int) *rapid.Generator[string] {
		return rapid.Custom(func(t *rapid.T) string {
			text := word.Draw(t, "word")
			for range rapid.IntRange(0, most-1).Draw(t, "more") {
				text += gap.Draw(t, "gap") + word.Draw(t, "word")
			}
			return text
		})
	}
	must(0, s.Update(func(t *Tx) {
		crawlID := t.AddCrawl("all", time.Now())
		for i := range 150 {
			page := &furrowv1.Page{
				Url: fmt.Sprintf("http://www.s%d.test/%d", i%3, i), Language: []string{"en", "en", "de", "es", "pl"}[i%5],
				Headline: line(3).Example(i), Text: line(30).Example(1000 + i), Tags: []string{line(2).Example(2000 + i)},
			}
			t.AddArticle(crawlID, &Article{
				Page: page, Story: &dedup.Story{}, Verdict: &furrowv1.Verdict{Relevant: true}, SeenAt: time.Now(),
			})
		}
	}))
	forms := rapid.SampledFrom([]string{
		`"%s"`, `"%s"`, `="%s"`, `"%s"*`, `headline:"%s"`, `tag:"%s"`, `"%s" NEAR/2 (cap OR UK)`, `site:s1.test -"%s"`,
	})
	rapid.Check(t, func(t *rapid.T) {
		text := fmt.Sprintf(forms.Draw(t, "form"), line(2).Draw(t, "words"))
		var searched, filtered []int64
		for _, hit := range must(s.Search(must(query.Parse(text)), nil, 999)) {
			searched = append(searched, hit.ArticleID)
		}
		for _, entry := range must(s.Entries(0, &furrowv1.ArticleFilter{Match: text}, 999)).Entries {
			filtered = append(filtered, must(strconv.ParseInt(entry.Article.GetId(), 10, 64)))
		}
		if slices.Sort(searched); !slices.Equal(searched, filtered) {
			t.Fatalf("%s: search finds %v, and the filter %v", text, searched, filtered)
		}
	})
}
