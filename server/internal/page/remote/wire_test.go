package remote

import (
	"net/http"
	"reflect"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/web/dedup"
	"github.com/furrow/furrow/server/internal/web/fetch"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

// setEveryField gives each field its zero value explicitly, which is the hardest to tell from an unset one.
func setEveryField(m protoreflect.Message) {
	for i := range m.Descriptor().Fields().Len() {
		switch field := m.Descriptor().Fields().Get(i); {
		case field.IsMap():
			entries := m.Mutable(field).Map()
			entries.Set(field.MapKey().Default().MapKey(), entries.NewValue())
		case field.IsList() && field.Message() != nil:
			setEveryField(m.Mutable(field).List().AppendMutable().Message())
		case field.IsList():
			list := m.Mutable(field).List()
			list.Append(list.NewElement())
		case field.Message() != nil:
			setEveryField(m.Mutable(field).Message())
		default:
			m.Set(field, field.Default())
		}
	}
}

func travelsWhole[M proto.Message](t *testing.T, sent M) {
	setEveryField(sent.ProtoReflect())
	if got, err := decode[M](encode(sent)); err != nil || !proto.Equal(got, sent) {
		t.Errorf("got %v, %v, want %v", got, err, sent)
	}
}

// A oneof would fail here, since CBOR cannot fill an interface.
func TestEveryFieldOfAProtobufMessageTravels(t *testing.T) {
	travelsWhole(t, &furrowv1.Crawl{})
	travelsWhole(t, &furrowv1.Page{})
	travelsWhole(t, &furrowv1.Verdict{})
	travelsWhole(t, &pluginv1.Topic{})
	travelsWhole(t, &pluginv1.TopicRevision{})
}

func TestAResultTravelsWhole(t *testing.T) {
	sent := &job.Result{
		Answer: &job.Answer{Response: fetch.Response{Status: 200, Header: http.Header{"Etag": {"not \xff UTF-8"}}}},
		Links:  []job.Link{{Link: &furrowv1.Link{}, Target: weburl.URL{Scheme: "http", Host: "a.test", Path: "/"}}},
		Story: &dedup.Story{
			Fingerprint: dedup.Fingerprint{Checksum: 1 << 63, Figures: []uint32{7}},
			Site:        "a.test", Canonical: "http://a.test/a", Published: time.Unix(1e9, 5e8),
		},
		Stamps: map[string]uint32{"http://a.test/": 9},
	}
	if got, err := decode[*job.Result](encode(sent)); err != nil || !reflect.DeepEqual(got, sent) {
		t.Errorf("got %+v, %v, want %+v", got, err, sent)
	}
}
