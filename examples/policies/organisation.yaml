# An operator's layer. It holds for every session, whatever the task policy says.
priority: 100
default: pass
rules:
  - tool: delete_file
    effect: forbid
    fallback: ask
    message: Deleting needs the owner's approval.
  - tool: [read_file, delete_file]
    effect: forbid
    fallback: terminate
    when:
      path: {pathUnder: /srv/secrets}

limits:
  - tool: "*"
    calls: 200
