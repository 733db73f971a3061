package dedup

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
)

// prose makes n words that depend on the seed alone.
func prose(seed uint64, n int) string {
	random := rand.New(rand.NewPCG(seed, 1))
	out := make([]string, n)
	for i := range out {
		out[i] = fmt.Sprintf("w%x", random.IntN(5000))
	}
	return strings.Join(out, " ")
}

func story(site, headline, text string, day int) *Story {
	s := &Story{Fingerprint: New(headline, text), Site: site, Canonical: fmt.Sprint(site, headline, len(text), day)}
	if day > 0 {
		s.Published = time.Date(2026, 3, day, 9, 0, 0, 0, time.UTC)
	}
	return s
}

func TestCopies(t *testing.T) {
	text := prose(1, 250)
	original := story("a.test", "Prices on 2 March", text+" Wheat rose to 210.", 2)
	for name, c := range map[string]struct {
		other *Story
		want  bool
	}{
		"other case and punctuation":  {story("a.test", "Prices", strings.ToUpper(text)+"\nWheat, rose to 210!", 2), true},
		"syndicated a day later":      {story("b.test", "Wheat up", "Wire report. "+text+" Wheat rose to 210. Filed at 14 hours.", 3), true},
		"lightly edited":              {story("a.test", "Wheat soars", strings.Replace(text, " ", " so ", 4)+" Wheat rose to 210.", 2), true},
		"edited with a figure mended": {story("a.test", "Prices on 2 March", text+" Wheat rose to 201. An earlier version erred.", 2), true},
		"only a price differs":        {story("a.test", "Prices on 2 March", text+" Wheat rose to 214.", 0), false},
		"only the headline's date":    {story("a.test", "Prices on 3 March", text+" Wheat rose to 210.", 0), false},
		"only the day of publication": {story("a.test", "Prices on 2 March", text+" Wheat rose to 210.", 3), false},
		"next day's report that fell": {story("a.test", "Prices", text+" Wheat fell to 208 on 2 March.", 3), false},
		"another story":               {story("a.test", "Prices on 2 March", prose(2, 250), 2), false},
		"a story that quotes a third": {story("b.test", "Comment", text[:len(text)/3]+" "+prose(3, 170), 2), false},
	} {
		if got := c.other.Copies(original); got != c.want {
			t.Errorf("%s: Copies = %v, want %v", name, got, c.want)
		}
	}
}

func TestCanonicalIsOnlyAHint(t *testing.T) {
	original, longer, other := story("a.test", "A", prose(1, 200), 0), story("a.test", "A", prose(1, 200)+" "+prose(6, 140), 0), story("a.test", "A", prose(2, 200), 0)
	if longer.Copies(original) {
		t.Fatal("a much longer text counts as a copy without the hint")
	}
	longer.Canonical, other.Canonical = original.Canonical, original.Canonical
	if !longer.Copies(original) || other.Copies(original) {
		t.Errorf("with one canonical address: the longer text %v, another text %v", longer.Copies(original), other.Copies(original))
	}
}

func TestSimilarityEstimatesJaccardAndNearCopiesShareABand(t *testing.T) {
	total := 0.0
	for seed := range uint64(100) {
		a, b := New("", prose(seed, 270)+" "+prose(seed+1000, 30)), New("", prose(seed, 270)+" "+prose(seed+2000, 30))
		total += a.Similarity(&b)
		if !slices.ContainsFunc(a.Bands(), func(key int64) bool { return slices.Contains(b.Bands(), key) }) {
			t.Errorf("seed %d: no band in common", seed)
		}
	}
	if mean, want := total/100, 270.0/330; math.Abs(mean-want) > 0.02 {
		t.Errorf("mean estimate %.3f, true similarity %.3f", mean, want)
	}
}

func TestFingerprintSurvivesStorage(t *testing.T) {
	before := New("Up 3%", prose(1, 50)+" 12")
	data, _ := before.MarshalBinary()
	var after Fingerprint
	if err := after.UnmarshalBinary(data); err != nil || !reflect.DeepEqual(before, after) {
		t.Errorf("got %+v, %v; want %+v", after, err, before)
	}
}
