package harvest

import (
	"strings"
	"testing"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func TestWhichPostsAreLocked(t *testing.T) {
	const password = `<input name="p" type="password"><input type="submit">`
	for name, test := range map[string]struct {
		text, html string
		want       bool
	}{
		"a password alone":       {"This is protected.", `<form><input type="search"></form><form>` + password + `</form>`, true},
		"a login beside a brief": {"Oats are up.", `<form><input name="user">` + password + `</form>`, false},
		"a whole story":          {strings.Repeat("Oats are up. ", 50), `<form>` + password + `</form>`, false},
	} {
		if got := isLocked(&furrowv1.Page{Text: test.text}, []byte(test.html)); got != test.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
