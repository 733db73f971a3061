// Package pluginhost finds plugin programs, runs them, and restarts them when they crash or hang.
package pluginhost

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/problem"
)

// The ways in which a plugin fails to serve.
var (
	// ErrUnavailable means that the program could not be started, or is no plugin of the kind.
	ErrUnavailable = errors.New("plugin unavailable")
	// ErrBadTopic means that the plugin rejected the topic.
	ErrBadTopic = errors.New("unusable topic")
	// ErrPage means that the plugin refused one page, or could not get through it.
	ErrPage = errors.New("set aside")
	// ErrTooLarge is the ErrPage of a page that is past the plugin's limit.
	ErrTooLarge = fmt.Errorf("%w for its size", ErrPage)
)

// StrategyError means that the scorer does not offer the strategy.
type StrategyError struct {
	Offered []string
}

func (e *StrategyError) Error() string {
	return "the scorer offers only these strategies: " + strings.Join(e.Offered, ", ")
}

const handshakeTimeout = 10 * time.Second

// Process is one running plugin. Only the client of its own kind will answer.
type Process struct {
	Info        *furrowv1.PluginInfo
	StateFormat string
	Strategies  []string
	// Batches is true if it takes several pages in one call. Extractor and Classifier then do that by themselves.
	Batches bool
	// Topic is what the plugin said of the topic that it was configured with.
	Topic *pluginv1.ConfigureResponse

	Extractor  pluginv1.ExtractorServiceClient
	Classifier pluginv1.ClassifierServiceClient
	Scorer     pluginv1.ScorerServiceClient

	common   pluginv1.PluginServiceClient
	client   *plugin.Client
	cmd      *exec.Cmd
	lifeline *os.File
	// pages is the file through which an extractor gets its documents, or nil.
	pages    *os.File
	killed   atomic.Bool
	killOnce sync.Once
}

// launch starts a program and asks who it is. The kind that is wanted may be empty.
func launch(ctx context.Context, path, kind string, log *slog.Logger) (*Process, error) {
	theirs, ours, err := os.Pipe()
	if err != nil {
		return nil, fmt.Errorf("%w: make a pipe: %w", ErrUnavailable, err)
	}
	defer func() { _ = theirs.Close() }()
	p := &Process{cmd: exec.Command(path), lifeline: ours}
	p.cmd.ExtraFiles = []*os.File{theirs}
	p.cmd.Env = append(os.Environ(), pluginv1.LifelineEnv+"=3", pluginv1.KindEnv+"="+kind)
	if kind == KindName(furrowv1.PluginKind_PLUGIN_KIND_EXTRACTOR) {
		p.pages = newSharedPages()
	}
	if p.pages != nil {
		p.cmd.ExtraFiles = append(p.cmd.ExtraFiles, p.pages)
		p.cmd.Env = append(p.cmd.Env, pluginv1.PagesEnv+"=4")
	}
	p.cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	output := logWriter{log.With("plugin", filepath.Base(path))}
	p.client = plugin.NewClient(&plugin.ClientConfig{
		HandshakeConfig: plugin.HandshakeConfig{
			ProtocolVersion:  pluginv1.ProtocolVersion,
			MagicCookieKey:   pluginv1.CookieKey,
			MagicCookieValue: pluginv1.CookieValue,
		},
		Plugins:          plugin.PluginSet{},
		Cmd:              p.cmd,
		SkipHostEnv:      true,
		AllowedProtocols: []plugin.Protocol{plugin.ProtocolGRPC},
		GRPCDialOptions:  pluginv1.DialOptions(),
		StartTimeout:     handshakeTimeout,
		Logger:           hclog.NewNullLogger(),
		Stderr:           output,
		SyncStdout:       output,
		SyncStderr:       output,
	})
	if err := p.handshake(ctx); err != nil {
		p.kill()
		cause, _, _ := strings.Cut(err.Error(), "\n") // go-plugin goes on with a page of advice
		return nil, fmt.Errorf("%w: %s failed its handshake: %s",
			ErrUnavailable, filepath.Base(path), strings.ToValidUTF8(cause, "?"))
	}
	return p, nil
}

func (p *Process) handshake(ctx context.Context) error {
	protocol, err := p.client.Client()
	if err != nil {
		return err
	}
	conn := protocol.(*plugin.GRPCClient).Conn // only gRPC is allowed
	p.common = pluginv1.NewPluginServiceClient(conn)
	p.Extractor = pluginv1.NewExtractorServiceClient(conn)
	p.Classifier = pluginv1.NewClassifierServiceClient(conn)
	p.Scorer = pluginv1.NewScorerServiceClient(conn)

	ctx, cancel := context.WithTimeout(ctx, handshakeTimeout)
	defer cancel()
	reply, err := p.common.Describe(ctx, &pluginv1.DescribeRequest{})
	p.Info, p.StateFormat, p.Strategies = reply.GetInfo(), reply.GetStateFormat(), reply.GetStrategies()
	if p.Batches = reply.GetBatches(); p.Batches {
		p.Extractor, p.Classifier = newBatchingExtractor(p.Extractor, p.pages), newBatchingClassifier(p.Classifier)
	}
	return err
}

func (p *Process) configure(ctx context.Context, spec Spec) (err error) {
	if spec.Strategy != "" && !slices.Contains(p.Strategies, spec.Strategy) {
		return &StrategyError{Offered: p.Strategies}
	}
	p.Topic, err = p.common.Configure(ctx, &pluginv1.ConfigureRequest{Topic: spec.Topic, Strategy: spec.Strategy})
	switch status.Code(err) {
	case codes.OK:
		return p.checkTopic(spec)
	case codes.InvalidArgument:
		return fmt.Errorf("%w: %s", ErrBadTopic, status.Convert(err).Message())
	default:
		cause := status.Convert(err).Message()
		return fmt.Errorf("%w: %s did not take the topic: %s", ErrUnavailable, p.Info.GetName(), cause)
	}
}

// checkTopic refuses a classifier that would ignore a part of the topic.
func (p *Process) checkTopic(spec Spec) error {
	ignored := func(part string) error {
		return fmt.Errorf("%w: the classifier %s would ignore %s", ErrBadTopic, p.Info.GetName(), part)
	}
	switch {
	case spec.Kind != furrowv1.PluginKind_PLUGIN_KIND_CLASSIFIER:
		return nil
	case spec.Topic.GetMatch() != "" && !p.Topic.GetAppliesMatch():
		return problem.New(furrowv1.Cause_CAUSE_MATCH_UNSUPPORTED, "%w", ignored("the match"))
	case spec.Topic.GetAlso() != "" && !p.Topic.GetAppliesAlso():
		return ignored("what is also wanted")
	case spec.Topic.GetAbout() != "" && p.Topic.GetDescription() == "":
		return ignored("the sentence")
	case p.Topic.GetNeedsWordModel() && !spec.OnWorker:
		return problem.New(furrowv1.Cause_CAUSE_NO_WORD_MODEL,
			"%w: a sentence without keywords needs the word model, which is not installed or is turned off",
			ErrBadTopic)
	default:
		return nil
	}
}

// PID is the process's id.
func (p *Process) PID() int { return p.cmd.Process.Pid }

func (p *Process) dead() bool {
	return p.killed.Load() || p.client.Exited()
}

// kill ends the process and any that it started. A plugin holds nothing that needs saving.
func (p *Process) kill() {
	if p.cmd == nil { // it was never started
		return
	}
	p.killOnce.Do(func() {
		p.killed.Store(true)
		if p.cmd.Process != nil && !p.client.Exited() {
			_ = syscall.Kill(-p.cmd.Process.Pid, syscall.SIGKILL)
		}
		_ = p.lifeline.Close()
		_ = p.pages.Close()
		if reattach := p.client.ReattachConfig(); reattach != nil && reattach.Addr.Network() == "unix" {
			_ = os.Remove(reattach.Addr.String())
		}
		p.client.Kill()
	})
}

// logWriter passes on what a plugin prints.
type logWriter struct{ log *slog.Logger }

func (w logWriter) Write(text []byte) (int, error) {
	if line := strings.TrimSpace(string(text)); line != "" {
		w.log.Warn("plugin output", "text", line)
	}
	return len(text), nil
}
