package api

import (
	"testing"

	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/encoding/protowire"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func TestSiteInAnUnknownFieldRefusesTheWholeUpdate(t *testing.T) {
	req := &furrowv1.UpdateSourceRequest{Crawl: "c", Sites: []string{"b.test"}}
	req.ProtoReflect().SetUnknown(protowire.AppendString(protowire.AppendTag(nil, 2, protowire.BytesType), "a.test"))
	_, err := (&service{}).UpdateSource(t.Context(), req)
	wantCode(t, withCode(err), codes.InvalidArgument)
}
