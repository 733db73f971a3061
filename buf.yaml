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
    MESSAGE_NO_DELETE: # the entries of those two maps
      - proto/furrow/plugin/v1/plugin.proto
      - proto/furrow/plugin/v1/scorer.proto
