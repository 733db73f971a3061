package api

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"strconv"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/furrow/furrow/server/internal/settings"
)

const (
	defaultPageSize = 100
	maxPageSize     = 1000
	pageTokenPrefix = "after "
)

func required(field, value string) error {
	if value == "" {
		return settings.Invalid(field, "is required")
	}
	return nil
}

// within checks that a number is in a range, which NaN never is.
func within[T int32 | int64 | float64](field string, value, least, most T) error {
	if value >= least && value <= most {
		return nil
	}
	return settings.Invalid(field, "must be from %v to %v", least, most)
}

func known(field string, value protoreflect.Enum) error {
	if value.Descriptor().Values().ByNumber(value.Number()) == nil {
		return settings.Invalid(field, "%d is no value of %s", value.Number(), value.Descriptor().Name())
	}
	return nil
}

func articleID(text string) (int64, error) {
	id, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return 0, settings.Invalid("id", "%.100q is not the id of an article", text)
	}
	return id, nil
}

// paging reads the paging fields of a request for a list whose page tokens hold a number.
func paging(size int32, token string) (limit int, after int64, err error) {
	if size < 0 {
		return 0, 0, settings.Invalid("page_size", "must not be negative")
	}
	text, err := afterOf(token)
	if after, _ = strconv.ParseInt(text, 10, 64); token != "" && pageToken(after) != token {
		err = errPageToken()
	}
	return min(int(cmp.Or(size, defaultPageSize)), maxPageSize), after, err
}

func pageToken[T int64 | string](after T) string {
	return base64.RawURLEncoding.EncodeToString(fmt.Appendf(nil, "%s%v", pageTokenPrefix, after))
}

func afterOf(token string) (string, error) {
	text, _ := base64.RawURLEncoding.DecodeString(token)
	after, isOurs := strings.CutPrefix(string(text), pageTokenPrefix)
	if token != "" && !isOurs {
		return "", errPageToken()
	}
	return after, nil
}

func errPageToken() error {
	return settings.Invalid("page_token", "is not the next_page_token of an earlier reply")
}
