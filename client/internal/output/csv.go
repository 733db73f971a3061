package output

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/furrow/furrow/plugins/sdk/textfile"
)

// A CSV file has a column for each field, under the proto's name. A list is joined with "; ", and a duration is in
// seconds. An article within a result is spread over columns of its own, whose names start with "article_".

func eachColumn(
	message protoreflect.Message, prefix string,
	use func(name string, of protoreflect.Message, field protoreflect.FieldDescriptor),
) {
	for i := range message.Descriptor().Fields().Len() {
		if field := message.Descriptor().Fields().Get(i); field.Name() == "article" {
			eachColumn(message.Get(field).Message(), "article_", use)
		} else if field.Name() != "relations" { // no command that writes CSV asks for them
			use(prefix+string(field.Name()), message, field)
		}
	}
}

func csvHeader(example proto.Message) string {
	var names []string
	eachColumn(example.ProtoReflect(), "", func(name string, _ protoreflect.Message, _ protoreflect.FieldDescriptor) {
		names = append(names, name)
	})
	return strings.Join(names, ",")
}

func csvRow(result proto.Message) string {
	var cells []string
	eachColumn(result.ProtoReflect(), "", func(_ string, of protoreflect.Message, field protoreflect.FieldDescriptor) {
		cells = append(cells, Safe(fieldText(of, field)))
	})
	var line strings.Builder
	_ = textfile.WriteCSV(&line, cells) // a Builder cannot fail
	return strings.TrimSuffix(line.String(), "\n")
}

func fieldText(message protoreflect.Message, field protoreflect.FieldDescriptor) string {
	value := message.Get(field)
	if field.IsMap() && field.MapValue().Kind() == protoreflect.StringKind {
		labels := map[string]string{}
		for name, text := range value.Map().Range {
			labels[name.String()] = text.String()
		}
		return textfile.Pairs(labels)
	}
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
		return strconv.FormatFloat(inner.AsDuration().Seconds(), 'f', -1, 64)
	}
	var parts []string
	for i := range field.Message().Fields().Len() {
		if part := field.Message().Fields().Get(i); value.Message().Has(part) {
			parts = append(parts, fmt.Sprintf("%s=%s", part.Name(), fieldText(value.Message(), part)))
		}
	}
	return strings.Join(parts, " ")
}
