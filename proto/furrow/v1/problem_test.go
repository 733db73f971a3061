package furrowv1

import (
	"testing"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
)

func TestAProblemComesBackWholeFromItsError(t *testing.T) {
	for _, sent := range []*Problem{
		{Message: "is wrong"},
		{Message: "has: a colon", Field: "seeds"},
		{Message: "has none", Field: "seeds", Cause: Cause_CAUSE_NO_SEEDS, Metadata: map[string]string{"a": "b"}},
	} {
		if got := ProblemOf(sent.Err(codes.InvalidArgument)); !proto.Equal(got, sent) {
			t.Errorf("got %v, want %v", got, sent)
		}
	}
	lack := &Problem{Message: "it is gone", Field: "proxy", Cause: Cause_CAUSE_SETTING_LACKING}
	err := lack.Err(codes.FailedPrecondition)
	if got := ProblemOf(err); !proto.Equal(got, lack) || status.Convert(err).Message() != "it is gone" {
		t.Errorf("got %v from %v", got, err)
	}
}
