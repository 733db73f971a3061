package api

import (
	"slices"
	"sort"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
)

const (
	// truncatedFields is the field of a message that allows it to be cut, and says where it was.
	truncatedFields = "truncated_fields"
	// leastCut is what every field may keep, so that ids, names and ordinary URLs are never cut.
	leastCut = 4 << 10
)

// cuttable is a text or a list that may be cut short.
type cuttable struct {
	// owner has the truncated_fields, and path leads from it to the field of holder.
	owner, holder protoreflect.Message
	field         protoreflect.FieldDescriptor
	path          string
	size          int
}

// truncate takes at least excess bytes out of a message, if it can, by cutting its largest fields to one size.
func truncate(message protoreflect.Message, excess int) {
	fields := findCuttable(message, nil, "")
	savesTooLittle := func(size int) bool {
		saved := 0
		for _, f := range fields {
			if f.size > size {
				const framing = 8 // of the path, and of the messages that grow by it
				saved += f.size - size - len(f.path) - framing
			}
		}
		return saved < excess
	}
	largest := 0
	for _, f := range fields {
		largest = max(largest, f.size)
	}
	size := max(sort.Search(largest, savesTooLittle)-1, leastCut)
	for _, f := range fields {
		if f.size > size {
			f.cutTo(size)
		}
	}
}

// findCuttable lists the large texts and lists of the messages that can say that they were cut.
func findCuttable(message, owner protoreflect.Message, prefix string) (found []cuttable) {
	fields := message.Descriptor().Fields()
	if fields.ByName(truncatedFields) != nil {
		owner, prefix = message, ""
	}
	for i := range fields.Len() {
		field := fields.Get(i)
		if field.IsMap() || !message.Has(field) {
			continue
		}
		value := message.Get(field)
		f := cuttable{owner: owner, holder: message, field: field, path: prefix + string(field.Name())}
		switch {
		case !field.IsList() && field.Message() != nil:
			found = append(found, findCuttable(value.Message(), owner, f.path+".")...)
		case owner == nil && field.Message() != nil:
			for j := range value.List().Len() {
				found = append(found, findCuttable(value.List().Get(j).Message(), nil, "")...)
			}
		case owner != nil && field.IsList():
			for j := range value.List().Len() {
				f.size += itemSize(field, value.List().Get(j))
			}
			found = append(found, f)
		case owner != nil && field.Kind() == protoreflect.StringKind:
			f.size = len(value.String())
			found = append(found, f)
		}
	}
	return slices.DeleteFunc(found, func(f cuttable) bool { return f.size <= leastCut })
}

// itemSize is what one item adds to a message. It is zero for a number, so lists of those stay whole.
func itemSize(list protoreflect.FieldDescriptor, item protoreflect.Value) int {
	switch list.Kind() {
	case protoreflect.MessageKind:
		return protowire.SizeTag(list.Number()) + protowire.SizeBytes(proto.Size(item.Message().Interface()))
	case protoreflect.StringKind:
		return protowire.SizeTag(list.Number()) + protowire.SizeBytes(len(item.String()))
	default:
		return 0
	}
}

func (f cuttable) cutTo(size int) {
	if f.field.IsList() {
		list := f.holder.Mutable(f.field).List()
		kept := list.Len()
		for left := f.size; left > size; kept-- {
			left -= itemSize(f.field, list.Get(kept-1))
		}
		list.Truncate(kept)
	} else {
		text := strings.ToValidUTF8(f.holder.Get(f.field).String()[:size], "")
		f.holder.Set(f.field, protoreflect.ValueOfString(text))
	}
	paths := f.owner.Descriptor().Fields().ByName(truncatedFields)
	f.owner.Mutable(paths).List().Append(protoreflect.ValueOfString(f.path))
}
