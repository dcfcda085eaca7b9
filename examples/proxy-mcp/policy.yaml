# A task policy for the servers in servers.json. Rules use the names that the proxy offers.
rules:
  - tool: "*"
    effect: allow
  - tool: files__move_file
    effect: forbid
    fallback: ask
limits:
  - tool: [files__write_file, files__edit_file]
    calls: 20
