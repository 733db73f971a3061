package store

import (
	"database/sql/driver"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/furrow/furrow/server/internal/web/weburl"
)

// blob stores a protobuf message in a column.
type blob struct{ message proto.Message }

func (b blob) Value() (driver.Value, error) {
	return proto.MarshalOptions{}.MarshalAppend([]byte{}, b.message)
}

// Scan keeps the fields that the message has already.
func (b blob) Scan(column any) error {
	data, _ := column.([]byte)
	return proto.UnmarshalOptions{Merge: true}.Unmarshal(data, b.message)
}

// record stores a struct as JSON. It suits figures that no query looks at.
type record struct{ fields any }

func (r record) Value() (driver.Value, error) {
	text, err := json.Marshal(r.fields)
	return string(text), err
}

func (r record) Scan(column any) error {
	text, _ := column.(string)
	return json.Unmarshal([]byte(text), r.fields)
}

// instant stores a time as microseconds since 1970, and the zero time as NULL.
type instant struct{ time *time.Time }

func (i instant) Value() (driver.Value, error) {
	if i.time.IsZero() {
		return nil, nil
	}
	return i.time.UnixMicro(), nil
}

func (i instant) Scan(column any) error {
	switch micros := column.(type) {
	case nil:
		*i.time = time.Time{}
	case int64:
		*i.time = time.UnixMicro(micros).UTC()
	default:
		return fmt.Errorf("a time is stored as %T", column)
	}
	return nil
}

// location stores a URL as text, and the zero URL as the empty string.
type location struct{ url *weburl.URL }

func (l location) Value() (driver.Value, error) {
	if *l.url == (weburl.URL{}) {
		return "", nil
	}
	return l.url.String(), nil
}

func (l location) Scan(column any) (err error) {
	if text, _ := column.(string); text != "" {
		*l.url, err = weburl.Parse(text)
	}
	return err
}

// idList stores row ids as varints of their differences, which is about a byte each.
type idList []int64

func (l idList) Value() (driver.Value, error) {
	data, previous := []byte{}, int64(0)
	for _, id := range l {
		data, previous = binary.AppendVarint(data, id-previous), id
	}
	return data, nil
}

func (l *idList) Scan(column any) error {
	data, _ := column.([]byte)
	*l = nil
	for id := int64(0); len(data) > 0; {
		step, size := binary.Varint(data)
		if size <= 0 {
			return errors.New("a list of links is damaged")
		}
		id, data = id+step, data[size:]
		*l = append(*l, id)
	}
	return nil
}
