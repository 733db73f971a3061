version: v2
modules:
  - path: proto
lint:
  use:
    - STANDARD
breaking:
  use:
    - FILE
    # A field may be deleted only if its number and name are reserved.
    - FIELD_NO_DELETE_UNLESS_NAME_RESERVED
    - FIELD_NO_DELETE_UNLESS_NUMBER_RESERVED
  # Breaks that are meant. The changelog has each one's upgrade step.
  ignore_only:
    FIELD_NO_DELETE:
      - proto/furrow/plugin/v1/plugin.proto # TopicRevision.terms
      - proto/furrow/plugin/v1/scorer.proto # ScoreResponse.added_terms
      - proto/furrow/v1/archive.proto # truncated_fields
      - proto/furrow/v1/crawl.proto # Explanation.truncated_fields
      - proto/furrow/v1/crawler.proto # truncated_fields, UpdateSourceRequest.site, UpdateSourceResponse.source
      - proto/furrow/v1/mark.proto # truncated_fields
    RPC_NO_DELETE:
      - proto/furrow/v1/crawler.proto # InspectArticle
    MESSAGE_NO_DELETE:
      - proto/furrow/v1/browse.proto # those of InspectArticle
      # The entries of the two maps above.
      - proto/furrow/plugin/v1/plugin.proto
      - proto/furrow/plugin/v1/scorer.proto
