// Package conformance checks that a program in any language keeps the rules of a Furrow plugin.
// `furrow plugins check PATH` runs it, and so can a plugin's own tests.
package conformance

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"iter"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
)

const (
	// callTimeout is the coordinator's default time for one call.
	callTimeout    = 30 * time.Second
	handshakeLimit = 10 * time.Second
)

// rule is one thing that a plugin must do.
type rule struct {
	name  string
	check func(context.Context, *subject) error
}

// Check runs the program, and yields each rule with the way in which it is broken, or nil.
// It stops early if the program cannot be spoken to at all.
func Check(ctx context.Context, path string) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		s := &subject{path: path}
		defer s.stop()
		passes := func(r rule) (kept, goOn bool) {
			ctx, cancel := context.WithTimeout(ctx, callTimeout)
			defer cancel()
			err := r.check(ctx, s)
			return err == nil, yield(r.name, err)
		}
		basics := []rule{
			{"completes the handshake", shakesHands},
			{"says who it is", describesItself},
			{"takes a topic", takesATopic},
		}
		for _, r := range basics {
			if kept, goOn := passes(r); !kept || !goOn {
				return
			}
		}
		for _, r := range append(rulesOf(s.described.GetInfo().GetKind()), rule{"exits with its host", exitsWithHost}) {
			if _, goOn := passes(r); !goOn {
				return
			}
		}
	}
}

// subject is the plugin under test.
type subject struct {
	path       string
	process    *exec.Cmd
	exited     chan struct{}
	lifeline   *os.File
	pages      *os.File
	socket     string
	conn       *grpc.ClientConn
	described  *pluginv1.DescribeResponse
	configured *pluginv1.ConfigureResponse
}

func shakesHands(ctx context.Context, s *subject) error {
	line, err := s.start(ctx)
	if err != nil {
		return err
	}
	parts := strings.Split(strings.TrimSpace(line), "|")
	if len(parts) < 5 || parts[0] != "1" || parts[1] != strconv.Itoa(pluginv1.ProtocolVersion) || parts[4] != "grpc" {
		const problem = "its first line is %.100q, and should be like 1|%d|unix|SOCKET_PATH|grpc"
		return fmt.Errorf(problem, line, pluginv1.ProtocolVersion)
	}
	target := "passthrough:" + parts[3]
	if parts[2] == "unix" {
		target, s.socket = "unix:"+parts[3], parts[3]
	}
	s.conn, err = grpc.NewClient(target, grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithNoProxy(),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(pluginv1.MaxMessageBytes)))
	return err
}

// start returns the first line that the program prints.
func (s *subject) start(ctx context.Context) (string, error) {
	path, err := filepath.Abs(s.path)
	if err != nil {
		return "", err
	}
	if s.pages, err = newPages(); err != nil {
		return "", err
	}
	theirs, ours, err := os.Pipe()
	if err != nil {
		return "", err
	}
	defer func() { _ = theirs.Close() }()
	s.process, s.lifeline, s.exited = exec.Command(path), ours, make(chan struct{})
	s.process.ExtraFiles, s.process.Stderr = []*os.File{theirs, s.pages}, os.Stderr
	s.process.Env = append(os.Environ(), pluginv1.LifelineEnv+"=3", pluginv1.PagesEnv+"=4",
		pluginv1.CookieKey+"="+pluginv1.CookieValue)
	if len(os.TempDir()) > 56 { // as the coordinator does, since a socket's path has a limit
		s.process.Env = append(s.process.Env, "TMPDIR=/tmp")
	}
	output, err := s.process.StdoutPipe()
	if err == nil {
		err = s.process.Start()
	}
	if err != nil {
		return "", fmt.Errorf("it cannot be run: %w", err)
	}
	first := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(output).ReadString('\n')
		first <- line
		_, _ = io.Copy(io.Discard, output)
		_ = s.process.Wait()
		close(s.exited)
	}()
	select {
	case line := <-first:
		return line, nil
	case <-time.After(handshakeLimit):
		return "", fmt.Errorf("it printed no line within %v: flush standard output", handshakeLimit)
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

func (s *subject) stop() {
	if s.conn != nil {
		_ = s.conn.Close()
	}
	if s.process != nil && s.process.Process != nil {
		_ = s.process.Process.Kill()
	}
	_, _, _ = s.lifeline.Close(), s.pages.Close(), os.Remove(s.socket)
}

// withNewProcess runs a check on a second process of the same program, with the same topic.
func (s *subject) withNewProcess(ctx context.Context, check func(next *subject) error) error {
	next := &subject{path: s.path}
	defer next.stop()
	if err := shakesHands(ctx, next); err != nil {
		return err
	}
	if err := takesATopic(ctx, next); err != nil {
		return err
	}
	return check(next)
}

func describesItself(ctx context.Context, s *subject) (err error) {
	s.described, err = pluginv1.NewPluginServiceClient(s.conn).Describe(ctx, &pluginv1.DescribeRequest{})
	info := s.described.GetInfo()
	if err == nil && (info.GetName() == "" || info.GetVersion() == "" || rulesOf(info.GetKind()) == nil) {
		//nolint:staticcheck // a call's name
		return fmt.Errorf("Describe must give a kind, a name and a version, and gave {%v}", info)
	}
	return err
}

// takesATopic tries several forms of topic. A plugin may refuse some, but only with INVALID_ARGUMENT.
func takesATopic(ctx context.Context, s *subject) (err error) {
	topics := []*pluginv1.Topic{
		{Keywords: []string{"wheat", "cattle"}},
		{Builtin: "agrarian"},
		{File: "terms: [wheat, cattle]"},
	}
	plugin := pluginv1.NewPluginServiceClient(s.conn)
	for _, topic := range topics {
		s.configured, err = plugin.Configure(ctx, &pluginv1.ConfigureRequest{Topic: topic})
		if status.Code(err) != codes.InvalidArgument {
			break
		}
	}
	return err
}

func exitsWithHost(_ context.Context, s *subject) error {
	_ = s.lifeline.Close()
	select {
	case <-s.exited:
		return nil
	case <-time.After(5 * time.Second):
		return fmt.Errorf("it goes on after the descriptor in %s has reached its end", pluginv1.LifelineEnv)
	}
}
