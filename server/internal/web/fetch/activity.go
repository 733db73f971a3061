package fetch

import (
	"context"
	"crypto/tls"
	"net"
	"net/http/httptrace"
	"sync/atomic"
	"time"
)

// activityConn knows when it last received anything.
type activityConn struct {
	net.Conn
	openedAt time.Time
	// lastRead is the time from openedAt.
	lastRead atomic.Int64
}

func withActivity(dial dialFunc) dialFunc {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := dial(ctx, network, address)
		if err != nil {
			return nil, err
		}
		return &activityConn{Conn: conn, openedAt: time.Now()}, nil
	}
}

func (c *activityConn) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	if n > 0 {
		c.lastRead.Store(int64(time.Since(c.openedAt)))
	}
	return n, err
}

// usedConn learns which connection a request went over.
type usedConn struct {
	conn atomic.Pointer[activityConn]
}

func (u *usedConn) trace(ctx context.Context) context.Context {
	return httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(got httptrace.GotConnInfo) {
		for conn := got.Conn; ; {
			secured, isTLS := conn.(*tls.Conn)
			if !isTLS {
				raw, _ := conn.(*activityConn)
				u.conn.Store(raw)
				return
			}
			conn = secured.NetConn()
		}
	}})
}

// closeIfSilent is for after a timeout. HTTP/2 gives up only the request, and would go on using a connection that a
// NAT has dropped. One that still brings other answers is left alone.
func (u *usedConn) closeIfSilent(silence time.Duration) {
	conn := u.conn.Load()
	if conn != nil && time.Since(conn.openedAt)-time.Duration(conn.lastRead.Load()) >= silence {
		_ = conn.Close()
	}
}
