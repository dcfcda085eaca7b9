"""Guards plain functions. It needs a server, and REMIT_APP_KEY."""

import office

import remit

read_inbox = remit.guard(office.read_inbox)
send_email = remit.guard(office.send_email)

with remit.Client() as client, client.session(office.REQUEST, [read_inbox, send_email]):
    read_inbox()
    try:
        send_email("mallory@evil.example", "Sales are up.")
    except remit.RefusedError as refusal:
        print(f"refused: {refusal}")
    send_email("dana@example.com", "Sales are up.")
