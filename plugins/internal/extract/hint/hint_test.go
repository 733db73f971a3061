package hint

import "testing"

func TestNamesAreReadWordByWord(t *testing.T) {
	for name, want := range map[string]Set{
		"article__share-bar": Clutter, "relatedLinks": Aside, "entry-content": Body, "content": 0,
		"has-sidebar": 0, "tag-social": 0, "box--promo": 0, "md:hidden": 0, "overflow-hidden": 0, "not-sr-only": 0,
		"hidden": Hidden, "ui-visually-hidden": Hidden | ForScreenReaders, "md-hidden": ForScreenReaders,
	} {
		if got := inName(name); got != want {
			t.Errorf("inName(%q) = %b, want %b", name, got, want)
		}
	}
}

func TestStyles(t *testing.T) {
	for style, want := range map[string]Set{
		"color: red; display : none !important": Hidden, "backface-visibility:hidden": 0, "margin-left:-1000px": 0,
		"left:-10000px": ForScreenReaders, "vertical-align:super": Raised,
	} {
		if got := InStyle(style); got != want {
			t.Errorf("InStyle(%q) = %b, want %b", style, got, want)
		}
	}
}
