package api

import (
	"context"
	"errors"
	"io"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/settings"
)

func (s *service) ReadPages(stream furrowv1.CrawlerService_ReadPagesServer) error {
	first, err := stream.Recv()
	if errors.Is(err, io.EOF) {
		return nil
	} else if err != nil {
		return err
	}
	ctx, cancel := context.WithCancelCause(stream.Context())
	defer cancel(nil)
	urls := make(chan string)
	go func() { // it ends with the call
		if err := receiveURLs(ctx, stream, first, urls); errors.Is(err, io.EOF) {
			close(urls)
		} else {
			cancel(err)
		}
	}()
	return s.crawls.Read(ctx, first.GetSettings(), urls, stream.Send)
}

// receiveURLs passes on those of a first message and of all later ones. It returns io.EOF after the last.
func receiveURLs(
	ctx context.Context, stream furrowv1.CrawlerService_ReadPagesServer, message *furrowv1.ReadPagesRequest,
	urls chan<- string,
) (err error) {
	for {
		for _, url := range message.GetUrls() {
			select {
			case urls <- url:
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		message, err = stream.Recv()
		if err != nil {
			return err
		}
		if message.GetSettings() != nil {
			return settings.Invalid("settings", "may be only in the first message")
		}
	}
}
