// Package local finds a coordinator for a database on this machine: the one
// that holds it, or else a private one that lives as long as this process.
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

// Options are what a command asks of its coordinator.
type Options struct {
	// DB is empty for a command that needs no database.
	DB       string
	Crawling bool
	// Proxies go by the environment, which unlike Flags is hidden from other users.
	Proxies []string
	Flags   []string
	Log     io.Writer
}

// Coordinator is one that is ready for calls.
type Coordinator struct {
	Address  string
	process  *exec.Cmd
	lifeline io.Closer
}

// Start runs furrowd, which either serves the database or answers with the address of the one that does.
func Start(options Options) (*Coordinator, error) {
	program, err := findDaemon()
	if err != nil {
		return nil, err
	}
	mode := "read"
	if options.Crawling {
		mode = "crawl"
	}
	c := &Coordinator{process: exec.Command(program, append([]string{"--private=" + mode, "--db=" + options.DB}, options.Flags...)...)}
	c.process.Stderr = options.Log
	c.process.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // Ctrl-C is for the command, which then stops things in order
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
	reply, err := bufio.NewReader(replies).ReadString('\n')
	if problem, failed := strings.CutPrefix(reply, "error: "); failed || err != nil {
		c.Stop()
		return nil, errors.New(cmp.Or(strings.TrimSpace(problem), "furrowd ended before it was ready"))
	}
	c.Address = strings.TrimSpace(reply)
	return c, nil
}

// Stop ends a private coordinator and waits for it. One that was already running goes on.
func (c *Coordinator) Stop() {
	_ = c.lifeline.Close()
	timer := time.AfterFunc(stopTimeout, func() { _ = c.process.Process.Kill() })
	defer timer.Stop()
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
	program, err := findDaemon()
	if err != nil {
		return "", err
	}
	output, err := exec.CommandContext(ctx, program, args...).CombinedOutput()
	said, problem, _ := strings.Cut("\n"+string(output), "\nfurrowd: ")
	if err != nil {
		err = errors.New(cmp.Or(strings.TrimSpace(problem), err.Error()))
	}
	return strings.TrimSpace(said), err
}
