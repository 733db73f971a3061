package dashboard

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/types/dynamicpb"

	"github.com/furrow/furrow/server/internal/api"
	"github.com/furrow/furrow/server/internal/dashboard/ui"
)

// call passes a request in JSON on to the API, and writes each reply as a line of JSON.
func (c Config) call(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/jsonl; charset=utf-8")
	begun := false
	err := c.relay(w, r, func(line []byte) error {
		begun = true
		_, err := w.Write(append(line, '\n'))
		return cmp.Or(err, http.NewResponseController(w).Flush())
	})
	if errors.Is(err, io.EOF) {
		return
	}
	if !begun {
		w.WriteHeader(ui.HTTPStatus(err))
	}
	failure := map[string]string{"code": status.Code(err).String(), "message": status.Convert(err).Message()}
	_ = json.NewEncoder(w).Encode(map[string]any{"error": failure})
}

func (c Config) relay(w http.ResponseWriter, r *http.Request, emit func([]byte) error) error {
	method, token := api.MethodNamed(r.PathValue("method")), r.Header.Get("Authorization")
	switch kind, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); {
	case c.Tokens.RightsOf(token) == api.None:
		const problem = "give one of the coordinator's tokens, as `Authorization: Bearer TOKEN`"
		return status.Error(codes.Unauthenticated, problem)
	case method == nil:
		return status.Error(codes.NotFound, "the service has no such call")
	case kind != "application/json": // which no other site can send without the browser asking us first
		return status.Error(codes.InvalidArgument, "send the request with `Content-Type: application/json`")
	}
	request := dynamicpb.NewMessage(method.Input())
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, int64(c.MaxRequestBytes)))
	if err == nil && len(body) > 0 {
		err = protojson.Unmarshal(body, request)
	}
	if err != nil {
		return status.Errorf(codes.InvalidArgument, "read the request: %v", err)
	}
	fullName := fmt.Sprintf("/%s/%s", method.Parent().FullName(), method.Name())
	stream, err := c.API.NewStream(withToken(r, token), &grpc.StreamDesc{ServerStreams: true}, fullName)
	if err == nil {
		_, _ = stream.SendMsg(request), stream.CloseSend() // RecvMsg has the cause of a failure
	}
	for err == nil {
		reply := dynamicpb.NewMessage(method.Output())
		var line []byte
		err = stream.RecvMsg(reply)
		if err == nil {
			line, err = protojson.MarshalOptions{UseProtoNames: true, EmitDefaultValues: true}.Marshal(reply)
		}
		if err == nil {
			err = emit(line)
		}
	}
	return err
}
