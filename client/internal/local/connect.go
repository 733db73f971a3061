package local

import (
	"context"
	"errors"
	"net"
	"strings"
	"sync"

	"google.golang.org/grpc"

	"github.com/furrow/furrow/client"
)

// With runs work against the coordinator of a database.
// If the coordinator exits, the next connection finds or starts another.
func With(options Options, work func(*client.Client) error) error {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	first, err := start(ctx, options)
	if err != nil {
		return err
	}
	d := &dialer{current: first, restart: func() (*coordinator, error) { return start(ctx, options) }}
	c, err := client.New("passthrough:localhost", grpc.WithContextDialer(d.dial))
	if err == nil {
		d.giveUp = func() { _ = c.Close() } // or a stream would wait for ever
		err = work(c)
		_ = c.Close()
	}
	cancel()
	if failure := d.close(); failure != nil && err != nil {
		return failure
	}
	return err
}

// dialer connects to whichever coordinator holds the database.
type dialer struct {
	restart func() (*coordinator, error)
	giveUp  func()

	mu sync.Mutex
	// current is nil once the dialer is closed or has failed.
	current *coordinator
	failure error
}

func (d *dialer) dial(ctx context.Context, _ string) (net.Conn, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.current == nil {
		return nil, net.ErrClosed
	}
	conn, err := d.current.dial(ctx)
	if err == nil || ctx.Err() != nil {
		return conn, err
	}
	d.current.stop()
	d.current, err = d.restart()
	if err == nil {
		return d.current.dial(ctx)
	}
	if !errors.Is(ctx.Err(), context.Canceled) { // otherwise the work is over, and has an outcome of its own
		d.failure = err
		go d.giveUp()
	}
	return nil, err
}

// close returns why no other coordinator could be had, if so.
func (d *dialer) close() error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.current != nil {
		d.current.stop()
		d.current = nil
	}
	return d.failure
}

func (c *coordinator) dial(ctx context.Context) (net.Conn, error) {
	if path, isSocket := strings.CutPrefix(c.address, "unix:"); isSocket {
		return new(net.Dialer).DialContext(ctx, "unix", path)
	}
	return new(net.Dialer).DialContext(ctx, "tcp", c.address)
}
