package command

import "testing"

func TestAnEmptyConditionIsRefusedRatherThanLettingEverythingThrough(t *testing.T) {
	for text, want := range map[string]string{"": "", "\t": "", "wheat": "wheat"} {
		var got string
		if err := intoCondition(&got)(text); got != want || (err != nil) != (want == "") {
			t.Errorf("%q: got %q and %v", text, got, err)
		}
	}
}
