package admission

import (
	"fmt"
	"testing"

	"github.com/furrow/furrow/server/internal/weburl"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestFamilyThatPaysIsNoTrap(t *testing.T) {
	var traps Traps
	for i := range 1000 {
		traps.Record(Yield{must(weburl.Parse(fmt.Sprint("http://a.test/story?id=", i))), i%4 == 0})
		traps.Record(Yield{must(weburl.Parse(fmt.Sprint("http://a.test/day/", i))), false})
	}
	for path, want := range map[string]bool{"/story?id=x": false, "/day/5000": true, "/day/5000/fair": false, "/2011/11/11/11/a": false, "/a/b/a/b/a": true} {
		if got := traps.check(must(weburl.Parse("http://a.test" + path))).Refused(); got != want {
			t.Errorf("%s: trap = %v", path, got)
		}
	}
}
