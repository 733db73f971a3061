package api

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"path"
	"slices"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/descriptorpb"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// Rights are what a caller may do.
type Rights int

// Each level of rights includes the levels before it.
const (
	None Rights = iota
	ReadOnly
	Full
)

// Tokens are the bearer tokens that the operator has given out. With none, every caller has full rights.
type Tokens struct {
	Full, ReadOnly []string
}

// Open reports whether no token is needed.
func (t Tokens) Open() bool {
	return len(t.Full)+len(t.ReadOnly) == 0
}

// RightsOf takes the value of an Authorization header.
func (t Tokens) RightsOf(authorization string) Rights {
	scheme, token, _ := strings.Cut(authorization, " ")
	given := sha256.Sum256([]byte(strings.TrimSpace(token)))
	matches := func(known string) bool {
		sum := sha256.Sum256([]byte(known))
		return subtle.ConstantTimeCompare(sum[:], given[:]) == 1 && strings.EqualFold(scheme, "Bearer")
	}
	switch {
	case t.Open() || slices.ContainsFunc(t.Full, matches):
		return Full
	case slices.ContainsFunc(t.ReadOnly, matches):
		return ReadOnly
	default:
		return None
	}
}

func (t Tokens) rightsIn(ctx context.Context) Rights {
	return t.RightsOf(strings.Join(metadata.ValueFromIncomingContext(ctx, "authorization"), ""))
}

// admit refuses a call that the caller's token does not cover.
func (t Tokens) admit(ctx context.Context, fullMethod string) error {
	switch has, needs := t.rightsIn(ctx), rightsFor(fullMethod); {
	case has >= needs:
		return nil
	case has == None:
		const problem = "this coordinator needs one of its tokens, as `authorization: Bearer TOKEN`"
		return status.Error(codes.Unauthenticated, problem)
	default:
		return status.Error(codes.PermissionDenied, "the token is read-only: this call needs one with full rights")
	}
}

// rightsFor asks full rights for any call that is not known to need less.
func rightsFor(fullMethod string) Rights {
	service, name := path.Split(fullMethod)
	switch method := MethodNamed(name); {
	case service == "/grpc.health.v1.Health/":
		return None
	case strings.HasPrefix(service, "/grpc.reflection."):
		return ReadOnly
	case method != nil && hasNoSideEffects(method):
		return ReadOnly
	default:
		return Full
	}
}

// MethodNamed describes one of the service's calls, or returns nil.
func MethodNamed(name string) protoreflect.MethodDescriptor {
	return furrowv1.File_furrow_v1_crawler_proto.Services().Get(0).Methods().ByName(protoreflect.Name(name))
}

func hasNoSideEffects(method protoreflect.MethodDescriptor) bool {
	options := method.Options().(*descriptorpb.MethodOptions)
	return options.GetIdempotencyLevel() == descriptorpb.MethodOptions_NO_SIDE_EFFECTS
}
