package output

import (
	"encoding/csv"
	"fmt"
	"strings"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"
)

// A CSV file has a column for each field, under the proto's name. A list is joined with "; ".

func csvHeader(example proto.Message) string {
	fields := example.ProtoReflect().Descriptor().Fields()
	names := make([]string, fields.Len())
	for i := range names {
		names[i] = string(fields.Get(i).Name())
	}
	return strings.Join(names, ",")
}

func csvRow(result proto.Message) string {
	message := result.ProtoReflect()
	fields := message.Descriptor().Fields()
	cells := make([]string, fields.Len())
	for i := range cells {
		field := fields.Get(i)
		cells[i] = Safe(fieldText(message, field))
		// A spreadsheet would run such a cell as a formula.
		if start := strings.TrimSpace(cells[i]); field.Kind() != protoreflect.DoubleKind && start != "" && strings.ContainsRune("=+-@", rune(start[0])) {
			cells[i] = "'" + cells[i]
		}
	}
	var line strings.Builder
	_ = csv.NewWriter(&line).WriteAll([][]string{cells}) // a Builder cannot fail
	return strings.TrimSuffix(line.String(), "\n")
}

func fieldText(message protoreflect.Message, field protoreflect.FieldDescriptor) string {
	value := message.Get(field)
	if field.IsMap() || field.HasPresence() && !message.Has(field) {
		return ""
	}
	if !field.IsList() {
		return valueText(field, value)
	}
	items := make([]string, value.List().Len())
	for i := range items {
		items[i] = valueText(field, value.List().Get(i))
	}
	return strings.Join(items, "; ")
}

func valueText(field protoreflect.FieldDescriptor, value protoreflect.Value) string {
	if field.Enum() != nil {
		if known := field.Enum().Values().ByNumber(value.Enum()); known != nil {
			return string(known.Name())
		}
	}
	if field.Message() == nil {
		return value.String()
	}
	switch inner := value.Message().Interface().(type) {
	case *timestamppb.Timestamp:
		return inner.AsTime().Format(time.RFC3339)
	case *durationpb.Duration:
		return inner.AsDuration().String()
	}
	var parts []string
	for i := range field.Message().Fields().Len() {
		if part := field.Message().Fields().Get(i); value.Message().Has(part) {
			parts = append(parts, fmt.Sprintf("%s=%s", part.Name(), fieldText(value.Message(), part)))
		}
	}
	return strings.Join(parts, " ")
}
