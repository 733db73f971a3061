package furrowv1

// MaxReplyBytesKey is the metadata key under which a caller says how large a message it takes. Default: 4 MiB.
const MaxReplyBytesKey = "furrow-max-reply-bytes"
