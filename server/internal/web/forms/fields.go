package forms

import (
	"cmp"
	"slices"
	"strconv"
)

// fields gives what a browser would send, in its order.
func (m *markup) fields() (fields []Field) {
	box, button := m.searchBox(), m.defaultButton()
	radios := map[string]bool{}
	for _, c := range m.controls {
		if c.name() == "" || c.has("disabled") {
			continue
		}
		switch c.kind {
		case "select":
			fields = append(fields, choiceField(c, c.options, "selected")...)
		case "radio":
			if !radios[c.name()] {
				radios[c.name()] = true
				isOther := func(o *control) bool { return o.kind != "radio" || o.name() != c.name() }
				group := slices.DeleteFunc(slices.Clone(m.controls), isOther)
				fields = append(fields, choiceField(c, group, "checked")...)
			}
		case "checkbox":
			if c.has("checked") {
				fields = append(fields, Field{Name: c.name(), Value: c.value()})
			}
		case "button", "reset", "image":
		default:
			if c == box {
				fields = append(fields, Field{Name: c.name(), Text: true})
			} else if c.kind != "submit" || c == button {
				fields = append(fields, Field{Name: c.name(), Value: c.value()})
			}
		}
	}
	return fields
}

// choiceField starts from the option that shows the most. It gives no field if there is nothing to choose.
func choiceField(c *control, options []*control, chosen string) []Field {
	options = slices.DeleteFunc(slices.Clone(options), func(o *control) bool {
		return o.has("disabled") || c.has("required") && o.value() == ""
	})
	if len(options) == 0 {
		return nil
	}
	field := Field{Name: c.name()}
	start := max(0, slices.IndexFunc(options, func(o *control) bool { return o.has(chosen) }))
	switch name := lowerWords(c.name()); {
	case sizeName.MatchString(name) && options[start].number() > 0:
		byNumber := func(a, b *control) int { return cmp.Compare(a.number(), b.number()) }
		field.Value = slices.MaxFunc(options, byNumber).value()
		return []Field{field}
	case sortName.MatchString(name):
	case slices.ContainsFunc(options, (*control).meansAll):
		start = slices.IndexFunc(options, (*control).meansAll)
	default:
		field.Narrow = true
	}
	field.Value = options[start].value()
	for _, o := range options {
		if value := o.value(); value != field.Value && !slices.Contains(field.Options, value) {
			field.Options = append(field.Options, value)
		}
	}
	return []Field{field}
}

func (c *control) value() string {
	switch {
	case c.has("value"):
		return c.attrs["value"]
	case c.kind == "option":
		return c.text
	case c.kind == "checkbox", c.kind == "radio":
		return "on"
	}
	return ""
}

func (c *control) number() int {
	n, _ := strconv.Atoi(c.value())
	return n
}

func (c *control) meansAll() bool {
	return slices.Contains([]string{"", "*", "0", "-1"}, c.value()) ||
		allWords.MatchString(lowerWords(c.value(), c.text))
}
