package flags

import (
	"context"
	"errors"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/furrow/furrow/client"
	"github.com/furrow/furrow/client/internal/cli/calls"
	"github.com/furrow/furrow/client/internal/userfile"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// SiteLists are files of seeds or domains, for the coordinator to read.
type SiteLists struct {
	Files     []*furrowv1.ReadSiteListRequest
	Blocklist bool
	// labelled is true if their columns become labels, among them the labelColumns.
	labelled     bool
	labelColumns []string
}

// Add takes in a file. It suits a flag.
func (l *SiteLists) Add(path string) error {
	content, err := userfile.ReadBytes(path)
	l.Files = append(l.Files, &furrowv1.ReadSiteListRequest{FileName: strings.ToValidUTF8(path, "?"), Content: content})
	return err
}

// Read returns the sites and labels of all the files, and says what was left out of each.
func (l *SiteLists) Read(
	ctx context.Context, c *client.Client, say func(string, ...any),
) (*furrowv1.ReadSiteListResponse, error) {
	all := &furrowv1.ReadSiteListResponse{}
	for _, file := range l.Files {
		file.Blocklist, file.LabelColumns = l.Blocklist, l.labelColumns
		for part, err := range calls.Received(c.ReadSiteList(ctx, file)) {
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
