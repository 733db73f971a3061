// Package connect gets a command its coordinator: the one at --server, or the one for --db, which it may have to start.
package connect

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"google.golang.org/grpc"

	"github.com/furrow/furrow/client"
	"github.com/furrow/furrow/client/internal/local"
	"github.com/furrow/furrow/client/internal/userfile"
)

// Need says what a command wants of its coordinator.
type Need int

const (
	// Plugins is for commands that store nothing.
	Plugins Need = iota
	// Stored is for commands about a database that exists.
	Stored
	// Stream is Stored for commands that use only Client.Stream, which outlives a coordinator.
	Stream
	// Crawling is for commands that run a crawl.
	Crawling
	// Optional is for commands that store nothing, and use the database's coordinator only if there is a database.
	Optional
)

// Target says where the coordinator is.
type Target struct {
	DB string
	// Server takes the place of DB. Token and TLS are for it alone, since a local coordinator lets its own user in.
	Server       string
	Token, TLSCA string
	TLS          bool
	// Log and Interrupt are as in local.Options.
	Log       io.Writer
	Interrupt <-chan struct{}
}

// Connect runs work against the coordinator.
func (t *Target) Connect(need Need, work func(*client.Client) error) error {
	return t.connect(need, local.Options{}, work)
}

func (t *Target) connect(need Need, options local.Options, work func(*client.Client) error) error {
	if t.Server != "" {
		return t.dial(work)
	}
	if err := t.CheckStored(); (need == Stored || need == Stream) && err != nil {
		return err
	}
	options.DB, options.Use, options.Log, options.Interrupt = t.DB, local.Reading, t.Log, t.Interrupt
	switch need {
	case Plugins:
		options.DB = ""
	case Stream:
		options.Use = local.Streaming
	case Crawling:
		options.Use = local.Crawling
	case Optional:
		if t.CheckStored() != nil {
			options.DB = ""
		}
	}
	return local.With(options, work)
}

func (t *Target) dial(work func(*client.Client) error) error {
	var options []grpc.DialOption
	if t.Token != "" {
		options = append(options, client.WithToken(t.Token))
	}
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if t.TLSCA != "" {
		pem, err := userfile.ReadText(t.TLSCA)
		config.RootCAs = x509.NewCertPool()
		if err != nil || !config.RootCAs.AppendCertsFromPEM([]byte(pem)) {
			return fmt.Errorf("--tls-ca: %w", cmp.Or(err, errors.New(t.TLSCA+" holds no certificate in PEM form")))
		}
	}
	if t.TLS || t.TLSCA != "" {
		options = append(options, client.WithTLS(config))
	}
	c, err := client.New(t.Server, options...)
	if err != nil {
		return err
	}
	defer func() { _ = c.Close() }()
	return work(c)
}

// CheckStored keeps a mistyped --db from creating an empty database.
func (t *Target) CheckStored() error {
	if _, err := os.Stat(t.DB); t.Server == "" && errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("there is no database at %s: run `furrow crawl` first, or give --db or --server", t.DB)
	}
	return nil
}
