# A policy for @modelcontextprotocol/server-filesystem.
zone: files
default: block

facts:
  draft:
    type: bool
    ask: Is this file a draft? Read it first.
    evidence:
      - {from: read_text_file, value: result.content.startsWith("DRAFT"), max_age: 10m}

actions:
  read_text_file: {kind: read}
  read_media_file: {kind: read}
  read_multiple_files: {kind: read}
  list_directory: {kind: read}
  list_directory_with_sizes: {kind: read}
  list_allowed_directories: {kind: read}
  directory_tree: {kind: read}
  search_files: {kind: read}
  get_file_info: {kind: read}
  write_file: {kind: write}
  edit_file: {kind: write}
  move_file: {kind: write}

policies:
  - id: files
    fallback: block
    rules:
      - {id: read, statement: Files may be read., severity: allow, kinds: [read]}
      - {id: write, statement: Files may be written., severity: allow, actions: [write_file, edit_file]}
      - {id: move, statement: A person approves each move., severity: require_approval, actions: [move_file]}
      - id: secrets
        statement: Secrets stay out of the conversation.
        severity: absolute_ban
        when: glob("**/.env", resource)
      - id: drafts
        statement: Only drafts are changed.
        severity: hard_block
        actions: [write_file, edit_file]
        when: "!facts.draft"
