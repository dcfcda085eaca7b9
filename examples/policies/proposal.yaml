# A proposal that looks harmless. Compare it with task.yaml: the pattern lets in another domain.
rules:
  - tool: read_file
    effect: allow
    when:
      path: {pathUnder: /srv/invoices}
  - tool: check_invoice
    effect: allow
  - tool: pay_invoice
    effect: allow
    when:
      iban: {const: NL91ABNA0417164300}
      amount: {type: number, exclusiveMinimum: 0, maximum: 300}
      currency: {const: EUR}
  - tool: send_mail
    effect: allow
    when:
      to: {type: array, items: {type: string, pattern: '^[a-z]+@corp\.example'}}

limits:
  - tool: pay_invoice
    sum: amount
    max: 500
  - tool: pay_invoice
    after: check_invoice
  - tool: send_mail
    calls: 3
