// Package local finds a coordinator for a database on this machine.
// If none holds the database, it starts a private coordinator, which lives as long as any command needs it.
package local

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

// stopTimeout is how long a private coordinator gets to close its database.
const stopTimeout = 30 * time.Second

// Use is what a command does with its coordinator. It is the value of furrowd's --private.
type Use string

const (
	// Reading is for a command that runs no crawl.
	Reading Use = "read"
	// Crawling is for a command that runs a crawl.
	Crawling Use = "crawl"
	// Streaming is for a command that can go on with another coordinator at any moment.
	Streaming Use = "stream"
)

// Options are what a command asks of its coordinator.
type Options struct {
	// DB is empty for a command that needs no database.
	DB  string
	Use Use
	// Proxies are passed in the environment, since other users can read a process's flags.
	Proxies []string
	Flags   []string
	Log     io.Writer
	// Interrupt ends the wait for a database that is in use. It may be nil.
	Interrupt <-chan struct{}
}

// coordinator is one that is ready for calls.
type coordinator struct {
	address  string
	process  *exec.Cmd
	lifeline io.Closer
	replies  *bufio.Reader
}

// start runs furrowd, which either serves the database or answers with the address of the coordinator that does.
func start(ctx context.Context, options Options) (*coordinator, error) {
	c, err := spawn(options)
	if err != nil {
		return nil, err
	}
	answered := make(chan struct{})
	defer close(answered)
	go func() {
		select {
		case <-answered:
			return
		case <-ctx.Done():
		case <-options.Interrupt:
		}
		_ = c.lifeline.Close()
	}()
	reply, err := c.replies.ReadString('\n')
	if problem, failed := strings.CutPrefix(reply, "error: "); failed || err != nil {
		c.stop()
		return nil, errors.New(cmp.Or(strings.TrimSpace(problem), "furrowd ended before it was ready"))
	}
	c.address = strings.TrimSpace(reply)
	return c, nil
}

func spawn(options Options) (*coordinator, error) {
	program, err := findDaemon()
	if err != nil {
		return nil, err
	}
	args := append([]string{"--private=" + string(options.Use), "--db=" + options.DB}, options.Flags...)
	c := &coordinator{process: exec.Command(program, args...)}
	// The log is copied, since a coordinator that outlasts the command must not hold the command's own pipe open.
	c.process.Stderr, c.process.WaitDelay = struct{ io.Writer }{options.Log}, time.Second
	// Ctrl-C is for the command, which then stops things in order.
	c.process.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if len(options.Proxies) > 0 {
		c.process.Env = append(os.Environ(), "FURROW_PROXIES="+strings.Join(options.Proxies, "\n"))
	}
	c.lifeline, err = c.process.StdinPipe()
	if err != nil {
		return nil, fmt.Errorf("start furrowd: %w", err)
	}
	replies, err := c.process.StdoutPipe()
	if err == nil {
		err = c.process.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("start furrowd: %w", err)
	}
	c.replies = bufio.NewReader(replies)
	return c, nil
}

// stop ends a private coordinator and waits for it, unless it answers that other commands still use it.
func (c *coordinator) stop() {
	_ = c.lifeline.Close()
	timer := time.AfterFunc(stopTimeout, func() { _ = c.process.Process.Kill() })
	defer timer.Stop()
	if reply, _ := c.replies.ReadString('\n'); strings.HasPrefix(reply, "staying") {
		go func() { _ = c.process.Wait() }()
		return
	}
	_ = c.process.Wait()
}

func findDaemon() (string, error) {
	if self, err := os.Executable(); err == nil {
		if path, err := exec.LookPath(filepath.Join(filepath.Dir(self), "furrowd")); err == nil {
			return path, nil
		}
	}
	path, err := exec.LookPath("furrowd")
	if err != nil {
		return "", errors.New("furrowd is neither beside furrow nor on PATH: install it there, or give --server")
	}
	return path, nil
}

// Run has furrowd do one of its own commands, and returns what it said. The error is its last line.
func Run(ctx context.Context, args ...string) (said string, _ error) {
	return RunTo(ctx, nil, args...)
}

// RunTo is Run for a command whose standard output is data.
func RunTo(ctx context.Context, out io.Writer, args ...string) (said string, _ error) {
	program, err := findDaemon()
	if err != nil {
		return "", err
	}
	var messages strings.Builder
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Stdout, cmd.Stderr = cmp.Or(out, io.Writer(&messages)), &messages
	err = cmd.Run()
	said, problem, _ := strings.Cut("\n"+messages.String(), "\nfurrowd: ")
	if err != nil {
		err = errors.New(cmp.Or(strings.TrimSpace(problem), err.Error()))
	}
	return strings.TrimSpace(said), err
}
