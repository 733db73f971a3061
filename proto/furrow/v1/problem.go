package furrowv1

import (
	"maps"
	"strings"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/protoadapt"
)

const (
	causePrefix = "CAUSE_"
	fieldKey    = "field"
)

// Err returns the problem as the error of a call. With INVALID_ARGUMENT, its message begins with the field.
func (p *Problem) Err(code codes.Code) error {
	s := status.New(code, p.GetMessage())
	var details []protoadapt.MessageV1
	if code == codes.InvalidArgument && p.GetField() != "" {
		s = status.New(code, p.GetField()+": "+p.GetMessage())
		violations := []*errdetails.BadRequest_FieldViolation{{Field: p.GetField(), Description: p.GetMessage()}}
		details = append(details, &errdetails.BadRequest{FieldViolations: violations})
	}
	if p.GetCause() != Cause_CAUSE_UNSPECIFIED {
		metadata := map[string]string{}
		maps.Copy(metadata, p.GetMetadata())
		if p.GetField() != "" {
			metadata[fieldKey] = p.GetField()
		}
		reason := strings.TrimPrefix(p.GetCause().String(), causePrefix)
		details = append(details, &errdetails.ErrorInfo{Reason: reason, Domain: "furrow.v1", Metadata: metadata})
	}
	if detailed, err := s.WithDetails(details...); err == nil {
		s = detailed
	}
	return s.Err()
}

// ProblemOf reads the error of a call.
func ProblemOf(err error) *Problem {
	s := status.Convert(err)
	p := &Problem{Message: s.Message()}
	for _, detail := range s.Details() {
		switch detail := detail.(type) {
		case *errdetails.BadRequest:
			for _, violation := range detail.GetFieldViolations() {
				p.Field, p.Message = violation.GetField(), violation.GetDescription()
			}
		case *errdetails.ErrorInfo:
			p.Cause, p.Metadata = Cause(Cause_value[causePrefix+detail.GetReason()]), detail.GetMetadata()
			if field, named := p.GetMetadata()[fieldKey]; named {
				p.Field = field
				delete(p.Metadata, fieldKey)
			}
		}
	}
	return p
}
