package client

import (
	"context"
	"iter"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// Consumers yields the stream's named consumers by name. An error ends it.
func (c *Client) Consumers(ctx context.Context) iter.Seq2[*furrowv1.Consumer, error] {
	return pages(func(token string) ([]*furrowv1.Consumer, string, error) {
		page, err := c.ListConsumers(ctx, &furrowv1.ListConsumersRequest{PageToken: token})
		return page.GetConsumers(), page.GetNextPageToken(), err
	})
}
