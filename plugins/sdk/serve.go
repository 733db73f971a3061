package sdk

import (
	"context"
	"errors"
	"io"
	"os"
	"strconv"
	"sync/atomic"
	"syscall"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// Serve runs the plugin until its host stops it or dies.
func Serve(p Plugin) {
	go exitWithHost()
	pluginv1.UseFinerBuffers()
	plugin.Serve(&plugin.ServeConfig{
		HandshakeConfig: plugin.HandshakeConfig{
			ProtocolVersion:  pluginv1.ProtocolVersion,
			MagicCookieKey:   pluginv1.CookieKey,
			MagicCookieValue: pluginv1.CookieValue,
		},
		Plugins: plugin.PluginSet{"furrow": &registrar{plugin: p}},
		Logger:  hclog.New(&hclog.LoggerOptions{Level: hclog.Error}),
		GRPCServer: func(opts []grpc.ServerOption) *grpc.Server {
			return grpc.NewServer(append(opts, pluginv1.ServerOptions()...)...)
		},
	})
}

func exitWithHost() {
	fd, err := strconv.Atoi(os.Getenv(pluginv1.LifelineEnv))
	if err != nil {
		return
	}
	syscall.CloseOnExec(fd)
	_, _ = io.Copy(io.Discard, os.NewFile(uintptr(fd), "lifeline"))
	os.Exit(0)
}

// registrar puts a Plugin's services on go-plugin's server.
type registrar struct {
	plugin.NetRPCUnsupportedPlugin
	plugin Plugin
}

func (r *registrar) GRPCServer(_ *plugin.GRPCBroker, server *grpc.Server) error {
	p := r.plugin
	common := &pluginServer{
		info:        &furrowv1.PluginInfo{Name: p.Name, Version: p.Version},
		stateFormat: p.StateFormat,
		strategies:  p.Strategies,
		batches:     p.Batches,
	}
	kinds := 0
	if p.NewExtractor != nil {
		kinds++
		holder := bind(common, furrowv1.PluginKind_PLUGIN_KIND_EXTRACTOR, p.NewExtractor)
		pages, err := mapSharedPages()
		common.batches = common.batches && err == nil
		pluginv1.RegisterExtractorServiceServer(server, extractorServer{configured: holder, sharedPages: pages})
	}
	if p.NewClassifier != nil {
		kinds++
		holder := bind(common, furrowv1.PluginKind_PLUGIN_KIND_CLASSIFIER, p.NewClassifier)
		pluginv1.RegisterClassifierServiceServer(server, classifierServer{configured: holder, models: &modelCache{}})
	}
	if p.NewScorer != nil {
		kinds++
		holder := bind(common, furrowv1.PluginKind_PLUGIN_KIND_SCORER, p.NewScorer)
		pluginv1.RegisterScorerServiceServer(server, scorerServer{configured: holder})
	}
	if kinds != 1 {
		return errors.New("set exactly one of NewExtractor, NewClassifier and NewScorer in sdk.Plugin")
	}
	pluginv1.RegisterPluginServiceServer(server, common)
	return nil
}

func (*registrar) GRPCClient(context.Context, *plugin.GRPCBroker, *grpc.ClientConn) (any, error) {
	return nil, errors.New("the SDK is the plugin's side only")
}

// configured holds the implementation that the last Configure call built.
type configured[T any] struct {
	current atomic.Pointer[T]
}

func (c *configured[T]) get() (T, error) {
	if current := c.current.Load(); current != nil {
		return *current, nil
	}
	var none T
	return none, status.Error(codes.FailedPrecondition, "call Configure first")
}

func bind[T any](server *pluginServer, kind furrowv1.PluginKind, build func(Topic) (T, error)) *configured[T] {
	holder := &configured[T]{}
	server.info.Kind = kind
	server.configure = func(topic Topic) (any, error) {
		built, err := build(topic)
		if err == nil {
			holder.current.Store(&built)
		}
		return built, err
	}
	return holder
}

type pluginServer struct {
	pluginv1.UnimplementedPluginServiceServer
	info        *furrowv1.PluginInfo
	stateFormat string
	strategies  []string
	batches     bool
	configure   func(Topic) (any, error)
}

func (s *pluginServer) Describe(context.Context, *pluginv1.DescribeRequest) (*pluginv1.DescribeResponse, error) {
	return &pluginv1.DescribeResponse{
		Info: s.info, StateFormat: s.stateFormat, Strategies: s.strategies, Batches: s.batches,
	}, nil
}

func (s *pluginServer) Configure(
	_ context.Context, req *pluginv1.ConfigureRequest,
) (*pluginv1.ConfigureResponse, error) {
	topic := req.GetTopic()
	built, err := s.configure(Topic{
		Builtin: topic.GetBuiltin(), File: topic.GetFile(), Keywords: topic.GetKeywords(), About: topic.GetAbout(),
		Match: topic.GetMatch(), Also: topic.GetAlso(), Literal: topic.GetLiteral(), Strategy: req.GetStrategy(),
	})
	if err != nil {
		return nil, refusal(err)
	}
	reply := &pluginv1.ConfigureResponse{}
	if describer, ok := built.(TopicDescriber); ok {
		info := describer.DescribeTopic()
		reply.TopicName, reply.Seeds = valid(info.Name), allValid(info.Seeds)
		reply.Description, reply.NeedsWordModel = valid(info.Description), info.NeedsWordModel
		reply.SearchTerms, reply.Notices = allValid(info.SearchTerms), allValid(info.Notices)
		reply.AppliesMatch, reply.AppliesAlso, reply.Learns = info.AppliesMatch, info.AppliesAlso, info.Learns
	}
	return reply, nil
}
