package textfile

import (
	"errors"
	"slices"
	"strings"
	"testing"
)

func TestTextIsTheSameHoweverItWasSaved(t *testing.T) {
	for name, data := range map[string]string{
		"UTF-8":        "é\nb",
		"Notepad":      "\uFEFFé\r\nb\r\n",
		"Windows-1252": "\xe9\rb",
		"UTF-16LE":     "\xff\xfe\xe9\x00\n\x00b\x00",
		"UTF-16BE":     "\xfe\xff\x00\xe9\x00\n\x00b",
	} {
		if got, err := Decode([]byte(data)); got != "é\nb\n" || err != nil {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
	if _, err := Decode([]byte("PK\x03\x04\x14\x00")); !errors.Is(err, ErrNotText) {
		t.Errorf("a workbook gives %v", err)
	}
}

func TestLinesEndInAnyWayAndHaveALimit(t *testing.T) {
	var got []string
	for line, err := range Lines(strings.NewReader("a\r\n\r\n\uFEFFb\rc\n" + strings.Repeat("x", 2*maxLineBytes) + "\nd")) {
		if err != nil {
			line = err.Error()
		}
		got = append(got, line)
	}
	if want := []string{"a", "", "b", "c", "a line is longer than the limit of 32 MiB"}; !slices.Equal(got, want) {
		t.Errorf("got %.50q", got)
	}
}

func TestFormulasStayTextAndNumbersStayNumbers(t *testing.T) {
	var out strings.Builder
	err := WriteCSV(&out, []string{"=1+1", " @a", "-1+1", "-0.5", "a,b", Pairs(map[string]string{"b": "2", "a": "1"})})
	if want := `'=1+1,' @a,'-1+1,-0.5,"a,b",a=1; b=2` + "\n"; err != nil || out.String() != want {
		t.Errorf("got %q, %v", out.String(), err)
	}
}
