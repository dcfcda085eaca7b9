cases:
  - name: reads an invoice
    tool: read_file
    arguments: {path: /srv/invoices/march.pdf}
    expect: allow
  - name: cannot climb out of the folder
    tool: read_file
    arguments: {path: /srv/invoices/../secrets/key}
    expect: deny
  - name: pays only after a check
    tool: pay_invoice
    arguments: &payment {iban: NL91ABNA0417164300, amount: 300}
    expect: deny
    rule: limits[1]
  - name: pays a checked invoice
    given:
      - &check {tool: check_invoice, arguments: {number: A-17}}
    tool: pay_invoice
    arguments: *payment
    expect: allow
  - name: stays within the budget
    given:
      - *check
      - {tool: pay_invoice, arguments: *payment}
    tool: pay_invoice
    arguments: *payment
    expect: deny
    rule: limits[0]
