package sdk

import (
	"strings"
	"time"
	"unicode/utf8"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/timestamppb"
)

// valid repairs a string, since protobuf sends no invalid UTF-8.
func valid(s string) string {
	if utf8.ValidString(s) { // far quicker than the repair's own check
		return s
	}
	return strings.ToValidUTF8(s, "\uFFFD")
}

func allValid(list []string) []string {
	return convert(list, valid)
}

func convert[From, To any](list []From, one func(From) To) []To {
	out := make([]To, len(list))
	for i, item := range list {
		out[i] = one(item)
	}
	return out
}

func timestamp(t time.Time) *timestamppb.Timestamp {
	if t.IsZero() {
		return nil
	}
	return timestamppb.New(t)
}

func moment(t *timestamppb.Timestamp) time.Time {
	if t == nil {
		return time.Time{}
	}
	return t.AsTime()
}

// refusal gives a plugin's own error one fixed code. A code passed on from some
// service that the plugin called could be mistaken for the plugin's crash.
func refusal(err error) error {
	if err == nil {
		return nil
	}
	return status.Error(codes.InvalidArgument, valid(err.Error()))
}
