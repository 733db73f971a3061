package dedup

import (
	"reflect"
	"strings"
	"testing"
)

func TestAFingerprintIsStoredWithItsOpeningAndReadWithout(t *testing.T) {
	want := New("Oats up 3%", strings.Repeat("oats rose 12 pence ", 10))
	data, err := want.MarshalBinary()
	var got Fingerprint
	if err != nil || got.UnmarshalBinary(data) != nil || !reflect.DeepEqual(got, want) || want.Opening[1] == 0 {
		t.Fatalf("got %+v, %v", got, err)
	}
	want.Opening, got = [openingKeys]uint32{}, Fingerprint{}
	if err := got.UnmarshalBinary(data[:len(data)-1-4*openingKeys]); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("in the form of earlier releases: got %+v, %v", got, err)
	}
}
