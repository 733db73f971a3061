package linklog

import (
	"errors"
	"reflect"
	"testing"

	"pgregory.net/rapid"
)

func TestARecordComesBackWholeAndACutOneIsRefused(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.Make[Record]().Draw(t, "record")
		want.Kind, want.Flags, want.Evidence = Put, want.Flags>>1, append([]byte{}, want.Evidence...)
		data := want.Append(nil)
		var got Record
		if size, err := got.Decode(append(data, 1, 2)); err != nil || size != len(data) || !reflect.DeepEqual(got, want) {
			t.Fatalf("got %+v in %d bytes: %v", got, size, err)
		}
		if _, err := got.Decode(data[:rapid.IntRange(0, len(data)-1).Draw(t, "cut")]); !errors.Is(err, ErrDamaged) {
			t.Fatalf("a cut record gives %v", err)
		}
	})
}
