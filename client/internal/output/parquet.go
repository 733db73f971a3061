package output

import (
	"fmt"
	"io"

	"github.com/parquet-go/parquet-go"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"
)

// Parquet is for files alone, so it is no format of a Writer.
const Parquet Format = "parquet"

// rowGroupBytes is about how much of the results is held in memory before it is written.
const rowGroupBytes = 32 << 20

const (
	timestampType = "google.protobuf.Timestamp"
	durationType  = "google.protobuf.Duration"
)

// ParquetWriter writes results of one type as a Parquet file, with a column for each field. Times are timestamps,
// durations are seconds, enums have their names, and lists, maps and messages keep their shape.
type ParquetWriter struct {
	file     *parquet.GenericWriter[any]
	buffered int
}

// NewParquetWriter returns a ParquetWriter for results of the same type as example.
func NewParquetWriter(out io.Writer, example proto.Message) *ParquetWriter {
	message := example.ProtoReflect().Descriptor()
	schema := parquet.NewSchema(string(message.Name()), groupOf(message))
	return &ParquetWriter{file: parquet.NewGenericWriter[any](out, schema, parquet.Compression(&parquet.Zstd),
		// The least and the greatest text of each page and row group would stay in memory until the end.
		parquet.SkipPageBounds("text"), parquet.SkipPageBounds("markdown"), parquet.SkipPageBounds("processed_text"),
		parquet.DataPageStatistics(false))}
}

// Write adds a row.
func (w *ParquetWriter) Write(result proto.Message) error {
	_, err := w.file.WriteRows([]parquet.Row{w.file.Schema().Deconstruct(nil, rowOf(result.ProtoReflect()))})
	w.buffered += proto.Size(result) + 256 // an empty field takes room too
	if err == nil && w.buffered >= rowGroupBytes {
		w.buffered = 0
		err = w.file.Flush()
	}
	if err != nil {
		return fmt.Errorf("write Parquet: %w", err)
	}
	return nil
}

// Close writes the file's footer.
func (w *ParquetWriter) Close() error {
	return w.file.Close()
}

// orderedGroup has its fields in the message's order, where a parquet.Group sorts them by name.
type orderedGroup struct {
	parquet.Group
	fields []parquet.Field
}

func (g orderedGroup) Fields() []parquet.Field { return g.fields }

func groupOf(message protoreflect.MessageDescriptor) parquet.Node {
	group := orderedGroup{Group: parquet.Group{}}
	for i := range message.Fields().Len() {
		field := message.Fields().Get(i)
		node := nodeOf(field)
		switch {
		case field.IsMap():
			node = parquet.Map(parquet.String(), nodeOf(field.MapValue()))
		case field.IsList():
			node = parquet.List(node)
		case field.HasPresence():
			node = parquet.Optional(node)
		}
		group.Group[string(field.Name())] = node
		group.fields = append(group.fields, parquet.Group{string(field.Name()): node}.Fields()...)
	}
	return group
}

func nodeOf(field protoreflect.FieldDescriptor) parquet.Node {
	switch field.Kind() {
	case protoreflect.BoolKind:
		return parquet.Leaf(parquet.BooleanType)
	case protoreflect.Int32Kind:
		return parquet.Int(32)
	case protoreflect.Int64Kind:
		return parquet.Int(64)
	case protoreflect.DoubleKind:
		return parquet.Leaf(parquet.DoubleType)
	case protoreflect.MessageKind:
		switch field.Message().FullName() {
		case timestampType:
			return parquet.Timestamp(parquet.Microsecond)
		case durationType:
			return parquet.Leaf(parquet.DoubleType)
		}
		return groupOf(field.Message())
	default:
		return parquet.Encoded(parquet.String(), &parquet.Plain) // which every reader knows
	}
}

func rowOf(message protoreflect.Message) map[string]any {
	fields := message.Descriptor().Fields()
	row := make(map[string]any, fields.Len())
	for i := range fields.Len() {
		field := fields.Get(i)
		switch value := message.Get(field); {
		case field.IsMap():
			entries := map[string]any{}
			for key, item := range value.Map().Range {
				entries[key.String()] = parquetValue(field.MapValue(), item)
			}
			row[string(field.Name())] = entries
		case field.IsList():
			items := make([]any, value.List().Len())
			for j := range items {
				items[j] = parquetValue(field, value.List().Get(j))
			}
			row[string(field.Name())] = items
		case message.Has(field) || !field.HasPresence():
			row[string(field.Name())] = parquetValue(field, value)
		}
	}
	return row
}

func parquetValue(field protoreflect.FieldDescriptor, value protoreflect.Value) any {
	switch field.Kind() {
	case protoreflect.BoolKind, protoreflect.Int32Kind, protoreflect.Int64Kind, protoreflect.DoubleKind:
		return value.Interface()
	case protoreflect.EnumKind:
		if known := field.Enum().Values().ByNumber(value.Enum()); known != nil {
			return string(known.Name())
		}
	case protoreflect.MessageKind:
		switch message := value.Message().Interface().(type) {
		case *timestamppb.Timestamp:
			return message.AsTime().UnixMicro()
		case *durationpb.Duration:
			return message.AsDuration().Seconds()
		}
		return rowOf(value.Message())
	}
	return value.String()
}
