package ui

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/furrow/furrow/plugins/sdk/units"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func descriptorOf(f field) protoreflect.FieldDescriptor {
	return (&furrowv1.CrawlSettings{}).ProtoReflect().Descriptor().Fields().ByName(protoreflect.Name(f.Name))
}

func inputType(f field) string {
	switch d := descriptorOf(f); {
	case d.Kind() == protoreflect.BoolKind:
		return "checkbox"
	case d.Kind() == protoreflect.Int32Kind, d.Kind() == protoreflect.Int64Kind:
		return "number"
	case d.Message() != nil && d.Message().Name() == "Timestamp":
		return "date"
	default:
		return "text"
	}
}

// formatSetting is a setting as its input shows it. One that is unset or false is empty.
func formatSetting(settings *furrowv1.CrawlSettings, f field) string {
	d := descriptorOf(f)
	if !settings.ProtoReflect().Has(d) {
		return ""
	}
	switch value := settings.ProtoReflect().Get(d).Interface().(type) {
	case bool:
		if value {
			return "on"
		}
		return ""
	case protoreflect.EnumNumber:
		return string(d.Enum().Values().ByNumber(value).Name())
	case protoreflect.List:
		items := make([]string, value.Len())
		for i := range items {
			items[i] = strings.TrimSpace(value.Get(i).String())
		}
		if f.Lines > 0 {
			return strings.Join(items, "\n")
		}
		for i, item := range items {
			items[i] = units.ListItem(item)
		}
		return strings.Join(items, ", ")
	case protoreflect.Message:
		if t, isTime := value.Interface().(*timestamppb.Timestamp); isTime {
			return t.AsTime().Format(time.DateOnly)
		}
		return units.Duration(value.Interface().(*durationpb.Duration).AsDuration())
	default:
		return fmt.Sprint(value)
	}
}

// parseSetting sets one field from a text that is not blank.
func parseSetting(settings *furrowv1.CrawlSettings, f field, text string) error {
	d := descriptorOf(f)
	if d.IsList() {
		items := strings.Split(text, "\n")
		if f.Lines == 0 {
			items = units.SplitList(text)
		}
		list := settings.ProtoReflect().Mutable(d).List()
		for _, item := range items {
			if strings.TrimSpace(item) != "" {
				list.Append(protoreflect.ValueOfString(strings.TrimSpace(item)))
			}
		}
		return nil
	}
	if f.Lines == 0 {
		text = strings.TrimSpace(text)
	}
	value, err := parseValue(f, text)
	if err == nil {
		settings.ProtoReflect().Set(d, value)
	}
	return err
}

func parseValue(f field, text string) (protoreflect.Value, error) {
	switch d := descriptorOf(f); {
	case d.Kind() == protoreflect.BoolKind:
		return protoreflect.ValueOfBool(true), nil
	case d.Kind() == protoreflect.Int32Kind:
		n, err := parseNumber(f, text, 32)
		return protoreflect.ValueOfInt32(int32(n)), err
	case d.Kind() == protoreflect.Int64Kind:
		n, err := parseNumber(f, text, 64)
		return protoreflect.ValueOfInt64(n), err
	case d.Enum() != nil:
		choice := d.Enum().Values().ByName(protoreflect.Name(text))
		if choice == nil {
			return protoreflect.Value{}, invalidField(f.Name, "choose one from the list")
		}
		return protoreflect.ValueOfEnum(choice.Number()), nil
	case inputType(f) == "date":
		start, err := parseDay(f.Name, text, 0)
		return protoreflect.ValueOfMessage(start.ProtoReflect()), err
	case d.Message() != nil:
		duration, err := units.ParseDuration(text)
		if err != nil {
			return protoreflect.Value{}, invalidField(f.Name, "%v", err)
		}
		return protoreflect.ValueOfMessage(durationpb.New(duration).ProtoReflect()), nil
	default:
		return protoreflect.ValueOfString(text), nil
	}
}

func parseNumber(f field, text string, bits int) (int64, error) {
	n, err := strconv.ParseInt(text, 10, bits)
	if err != nil {
		return 0, invalidField(f.Name, "write a whole number that is not too large, such as 500")
	}
	return n, nil
}
