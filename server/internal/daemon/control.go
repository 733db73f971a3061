package daemon

import (
	"context"
	"fmt"
	"io"
	"net"
	"strings"
	"time"
)

// A private coordinator has a control socket, for the commands that did not start it. A connection begins with one
// line each way. The request is a Use, which lasts as long as the connection, or else requestYield.
const (
	requestYield   = "yield"
	answerOK       = "ok"
	answerCrawling = "crawling"

	controlTimeout = 5 * time.Second
)

// serveControl returns when the listener is closed. released is closed once the database is free.
func serveControl(listener net.Listener, u *users, released <-chan struct{}) {
	for {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		go answer(conn, u, released)
	}
}

func answer(conn net.Conn, u *users, released <-chan struct{}) {
	defer func() { _ = conn.Close() }()
	var request string
	_, _ = fmt.Fscanln(conn, &request)
	switch use := Use(request); {
	case request == requestYield && u.yield():
		_, _ = fmt.Fprintln(conn, answerCrawling)
	case (use == Reading || use == Crawling) && u.add(use):
		_, _ = fmt.Fprintln(conn, answerOK)
		_, _ = io.Copy(io.Discard, conn)
		if u.remove(use) {
			<-released // so that whatever follows the last command finds the database closed
		}
	}
}

// request returns no answer and no connection if the coordinator refuses or is gone.
func request(holder lockHolder, what string) (answer string, _ *net.UnixConn) {
	address := &net.UnixAddr{Net: "unix", Name: strings.TrimPrefix(holder.Control, "unix:")}
	conn, err := net.DialUnix("unix", nil, address)
	if err != nil {
		return "", nil
	}
	_ = conn.SetDeadline(time.Now().Add(controlTimeout))
	_, _ = fmt.Fprintln(conn, what)
	if _, err := fmt.Fscanln(conn, &answer); err != nil {
		_ = conn.Close()
		return "", nil
	}
	_ = conn.SetDeadline(time.Time{})
	return answer, conn
}

// askToYield has a private coordinator stop if no command needs it, and reports whether a crawl does.
func askToYield(holder lockHolder) (crawling bool) {
	answer, conn := request(holder, requestYield)
	if conn != nil {
		_ = conn.Close()
	}
	return answer == answerCrawling
}

// join keeps a private coordinator from stopping until stay has returned. stay is nil if it is stopping already.
func join(holder lockHolder, use Use) (stay func(until context.Context)) {
	_, conn := request(holder, string(use))
	if conn == nil {
		return nil
	}
	return func(until context.Context) {
		defer func() { _ = conn.Close() }()
		defer context.AfterFunc(until, func() { _ = conn.CloseWrite() })()
		_, _ = io.Copy(io.Discard, conn)
	}
}
