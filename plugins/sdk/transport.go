package sdk

import (
	"bytes"
	"runtime"

	"google.golang.org/grpc"
	"google.golang.org/grpc/mem"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
)

const (
	// With these, a whole page goes across in one write, and without waiting for flow control.
	bufferBytes = 512 << 10
	windowBytes = 16 << 20
	// htmlField is the number of ExtractRequest.html.
	htmlField = 2
)

// DialOptions are for a host. They make pages cheap to send, and change nothing on the wire.
func DialOptions() []grpc.DialOption {
	return []grpc.DialOption{
		grpc.WithReadBufferSize(bufferBytes), grpc.WithWriteBufferSize(bufferBytes),
		grpc.WithStaticStreamWindowSize(windowBytes), grpc.WithStaticConnWindowSize(windowBytes),
		grpc.WithDefaultCallOptions(grpc.ForceCodecV2(codec{})),
	}
}

func serverOptions() []grpc.ServerOption {
	return []grpc.ServerOption{
		grpc.MaxRecvMsgSize(MaxMessageBytes), grpc.ReadBufferSize(bufferBytes), grpc.WriteBufferSize(bufferBytes),
		grpc.StaticStreamWindowSize(windowBytes), grpc.StaticConnWindowSize(windowBytes),
		grpc.NumStreamWorkers(uint32(2 * runtime.GOMAXPROCS(0))), grpc.ForceServerCodecV2(codec{}),
	}
}

// codec is protobuf. gRPC's own copies a page's HTML three times, and clears a megabyte for each message over 32 KiB.
type codec struct{}

func (codec) Name() string { return "proto" }

func (codec) Marshal(message any) (mem.BufferSlice, error) {
	request, isPage := message.(*pluginv1.ExtractRequest)
	if !isPage {
		data, err := proto.Marshal(message.(proto.Message))
		return mem.BufferSlice{mem.SliceBuffer(data)}, err
	}
	html := request.GetHtml()
	request.Html = nil
	head, err := proto.Marshal(request)
	request.Html = html
	head = protowire.AppendVarint(protowire.AppendTag(head, htmlField, protowire.BytesType), uint64(len(html)))
	return mem.BufferSlice{mem.SliceBuffer(head), mem.SliceBuffer(html)}, err
}

func (codec) Unmarshal(pieces mem.BufferSlice, message any) error {
	parts := make([][]byte, len(pieces))
	for i, piece := range pieces {
		parts[i] = piece.ReadOnlyData()
	}
	data := bytes.Join(parts, nil)
	if request, isPage := message.(*pluginv1.ExtractRequest); isPage {
		if head, html, ok := cutLastField(data, htmlField); ok {
			defer func() { request.Html = html }()
			data = head
		}
	}
	return proto.Unmarshal(data, message.(proto.Message))
}

// cutLastField splits off the content of a message's last field, if that is the one of bytes with this number.
func cutLastField(data []byte, wanted protowire.Number) (head, content []byte, ok bool) {
	for at := 0; at < len(data); {
		number, kind, size := protowire.ConsumeField(data[at:])
		if size < 0 {
			break
		}
		if at+size == len(data) && number == wanted && kind == protowire.BytesType {
			_, _, tagSize := protowire.ConsumeTag(data[at:])
			content, _ = protowire.ConsumeBytes(data[at+tagSize:])
			return data[:at], content, true
		}
		at += size
	}
	return nil, nil, false
}
