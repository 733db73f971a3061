package cli

import (
	"context"
	"errors"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/furrow/furrow/client"
	"github.com/furrow/furrow/client/internal/userfile"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// siteLists are files of seeds or domains, for the coordinator to read.
type siteLists struct {
	files     []*furrowv1.ReadSiteListRequest
	blocklist bool
	// labelled is true if their columns become labels, among them the labelColumns.
	labelled     bool
	labelColumns []string
}

// add takes in a file. It suits a flag.
func (l *siteLists) add(path string) error {
	content, err := userfile.ReadBytes(path)
	l.files = append(l.files, &furrowv1.ReadSiteListRequest{FileName: strings.ToValidUTF8(path, "?"), Content: content})
	return err
}

// read returns the sites and labels of all the files, and says what was left out of each.
func (l *siteLists) read(
	ctx context.Context, c *client.Client, say func(string, ...any),
) (*furrowv1.ReadSiteListResponse, error) {
	all := &furrowv1.ReadSiteListResponse{}
	for _, file := range l.files {
		file.Blocklist, file.LabelColumns = l.blocklist, l.labelColumns
		for part, err := range received(c.ReadSiteList(ctx, file)) {
			if status.Code(err) == codes.InvalidArgument { // it names the file and the line
				return nil, errors.New(furrowv1.ProblemOf(err).GetMessage())
			} else if err != nil {
				return nil, err
			}
			for _, warning := range part.GetWarnings() {
				say("warning: %s: %s", file.GetFileName(), warning)
			}
			if columns := part.GetLeftOutColumns(); l.labelled && len(columns) > 0 {
				say("note: %s: these columns did not become labels, which every reader sees: %s. "+
					"To keep one, name it with --label-column.", file.GetFileName(), strings.Join(columns, ", "))
			}
			proto.Merge(all, part)
		}
	}
	return all, nil
}
