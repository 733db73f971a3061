package output

import "google.golang.org/protobuf/proto"

func archiveLines(proto.Message) []string { return nil }
