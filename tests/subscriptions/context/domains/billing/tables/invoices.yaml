table: subs.invoices
description: One row per invoice to an office.
grain: [invoice_id]
time: issued_on
dimensions:
  - {name: account, synonyms: [company, client]}
  - {name: invoice_status, expr: status, synonyms: [status], values: {open: [unpaid], paid: [], void: [voided]}}
metrics:
  - {name: invoices, description: "Invoices issued, void ones included.", expr: count()}
  - name: invoiced_amount
    description: Value of invoices that are not void.
    expr: sum(amount_usd_cents) / 100
    filter: status != 'void'
    unit: USD
    synonyms: [billings, amount invoiced]
  - name: outstanding_amount
    description: Value of invoices that are still open, by the day they were issued.
    expr: sum(amount_usd_cents) / 100
    filter: status = 'open'
    unit: USD
    better: lower
    synonyms: [receivables]
