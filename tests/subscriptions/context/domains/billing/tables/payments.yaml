table: subs.payments
description: One row per subscription charge, from the payment providers' webhooks.
grain: [payment_id]
time: created_at
dimensions:
  - {name: provider, synonyms: [payment provider, PSP, gateway], values: {stripe: [], adyen: [], braintree: []}}
  - {name: currency}
  - {name: payment_status, expr: status, synonyms: [status], values: {succeeded: [successful], failed: [], pending: []}}
metrics:
  - {name: payments, description: Charges attempted., expr: count(), synonyms: [charges, payment attempts]}
  - {name: failed_payments, expr: count(), filter: status = 'failed', better: lower}
  - name: payment_failure_rate
    ratio: {numerator: failed_payments, denominator: payments}
    format: {style: percent}
    better: lower
    synonyms: [failure rate, decline rate]
  - name: amount_collected
    description: Charges that succeeded, in their own currency.
    expr: sum(amount_cents) / 100
    filter: status = 'succeeded'
    per: [currency]
    synonyms: [collections, cash collected]
