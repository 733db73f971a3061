// Package pluginv1 is the protocol between a coordinator and its plugins.
package pluginv1

import (
	"runtime"

	"google.golang.org/grpc"
	"google.golang.org/grpc/experimental"
	"google.golang.org/grpc/mem"
)

// The terms of the handshake, for hosts and for plugins in other languages.
const (
	// ProtocolVersion is the application version in go-plugin's handshake line.
	ProtocolVersion = 1
	// CookieKey and CookieValue are set in a plugin's environment by its host.
	CookieKey   = "FURROW_PLUGIN"
	CookieValue = "furrow.plugin.v1"
	// LifelineEnv names the variable that holds the number of a file descriptor.
	// It reaches its end when the host is gone, and the plugin must then exit.
	LifelineEnv = "FURROW_LIFELINE_FD"
	// KindEnv names the variable that holds the kind of plugin that the host wants, such as "scorer", if it knows.
	KindEnv = "FURROW_PLUGIN_KIND"
	// PagesEnv names the variable that holds the number of another file descriptor, if the host has one for an
	// extractor. That file has PagesBytes bytes, and holds the documents of an ExtractBatchRequest.
	PagesEnv   = "FURROW_PAGES_FD"
	PagesBytes = 4 << 20
	// MaxMessageBytes is the largest message in either direction.
	MaxMessageBytes = 1 << 30
)

const (
	// With these, most pages go across in one write, and without waiting for flow control.
	// BenchmarkTransport shows their worth.
	bufferBytes = 256 << 10
	windowBytes = 16 << 20
)

// UseFinerBuffers is for the start of a program's main function. gRPC would otherwise
// take a megabyte, and clear it, for each message over 32 KiB, as most batches are.
func UseFinerBuffers() {
	pool, _ := mem.NewBinaryTieredBufferPool(8, 12, 14, 15, 16, 17, 18, 19, 20) // these sizes are valid
	experimental.SetDefaultBufferPool(pool)
}

// DialOptions are for a host. They make pages cheap to send, and change nothing on the wire.
func DialOptions() []grpc.DialOption {
	return []grpc.DialOption{
		grpc.WithReadBufferSize(bufferBytes),
		grpc.WithWriteBufferSize(bufferBytes),
		grpc.WithStaticStreamWindowSize(windowBytes),
		grpc.WithStaticConnWindowSize(windowBytes),
	}
}

// ServerOptions are the same for a plugin.
func ServerOptions() []grpc.ServerOption {
	return []grpc.ServerOption{
		grpc.MaxRecvMsgSize(MaxMessageBytes),
		grpc.ReadBufferSize(bufferBytes),
		grpc.WriteBufferSize(bufferBytes),
		grpc.StaticStreamWindowSize(windowBytes),
		grpc.StaticConnWindowSize(windowBytes),
		grpc.NumStreamWorkers(uint32(2 * runtime.GOMAXPROCS(0))),
	}
}
