package api

import (
	"errors"
	"io"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/crawl/engine"
	"github.com/furrow/furrow/server/internal/settings"
)

func (s *service) ImportPages(stream furrowv1.CrawlerService_ImportPagesServer) error {
	first, err := stream.Recv()
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if first.GetSettings() == nil {
		return settings.Invalid("settings", "must be the first message")
	}
	head, err := s.db.Head()
	if err != nil {
		return err
	}
	running := engine.NewImport()
	started, err := s.crawls.Import(stream.Context(), first.GetSettings(), running)
	if err != nil {
		return err
	}
	defer running.Stop()
	view, err := s.crawls.Get(started.Name)
	if err != nil {
		return err
	}
	err = stream.Send(&furrowv1.ImportPagesResponse{Crawl: view, Cursor: s.db.Cursor(head), Notices: started.Notices})
	if err != nil {
		return err
	}
	failed := make(chan error, 1)
	go func() { // it ends with the call
		if err := receiveCaptures(stream, running); err != nil {
			failed <- err
		}
	}()
	select {
	case <-running.Done():
		return nil
	case err := <-failed:
		return err
	}
}

func receiveCaptures(stream furrowv1.CrawlerService_ImportPagesServer, running *engine.Import) error {
	for {
		message, err := stream.Recv()
		switch {
		case errors.Is(err, io.EOF):
			running.End()
			return nil
		case err != nil:
			return err
		case message.GetCapture() == nil:
			return settings.Invalid("capture", "must be in each message after the first")
		case !running.Add(message.GetCapture()):
			return nil
		}
	}
}
