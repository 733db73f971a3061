// Command furrow-consumer is a downstream service to copy from. It prints each article once:
//
//	go run ./client/examples/furrow-consumer -server localhost:7433
//
// The coordinator keeps its position, so after a restart of either it goes on where it was.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"

	"github.com/furrow/furrow/client"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func main() {
	server := flag.String("server", "localhost:7433", "the coordinator's address")
	follow := flag.Bool("follow", true, "wait for new articles")
	flag.Parse()
	if err := consume(*server, *follow); err != nil && !errors.Is(err, context.Canceled) {
		log.Fatal(err)
	}
}

func consume(server string, follow bool) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	c, err := client.New(server, client.WithToken(os.Getenv("FURROW_TOKEN")))
	if err != nil {
		return err
	}
	defer func() { _ = c.Close() }()

	for message, err := range c.Stream(ctx, &furrowv1.StreamArticlesRequest{Consumer: "example", Follow: follow}) {
		if err != nil {
			return err
		}
		article := message.GetArticle()
		fmt.Printf("%q %s\n", article.GetHeadline(), article.GetUrl()) // it is acknowledged when this body ends
	}
	return nil
}
