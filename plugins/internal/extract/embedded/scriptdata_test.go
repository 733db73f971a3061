package embedded

import (
	"strings"
	"testing"
)

func TestHugeScriptDataIsPassedOver(t *testing.T) {
	objects := func(count int) string { return "[" + strings.Repeat(`{"a":1},`, count) + "1]" }
	if dataIn(objects(2)) == nil || dataIn(objects(200_000)) != nil {
		t.Error("only the small data should be decoded")
	}
}
