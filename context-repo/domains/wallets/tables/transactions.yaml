table: demo.transactions
description: One row per transaction signed by a tracked wallet, whether it succeeded or reverted.
status: authoritative
grain: [tx_hash]
time: block_time
freshness: 26h
columns:
  from_address: The signer, in lower case.
  value_usd: What the transaction tried to send. A reverted one moved nothing.
  gas_fee_usd: Paid even when the transaction reverts.
record:
  names: [transaction, tx]
  key: tx_hash
joins:
  - name: known
    table: demo.address_labels
    on: {from_address: address}
    ignore_case: [address]
dimensions:
  - name: chain
  - name: action
    description: What the transaction asked for.
    synonyms: [transaction type]
    values: {send: [], call: [contract call], approve: [approval], stake: [staking]}
  - name: status
    synonyms: [outcome]
    values: {success: [successful], reverted: [failed]}
  - {name: wallet, expr: from_address, synonyms: [address], ignore_case: true, identifier: true}
  - name: wallet_category
    expr: coalesce(known.category, 'unlabelled')
    description: The kind of owner, where the signer has a label.
    synonyms: [wallet type]
  - {name: tx_hash, label: transaction hash, ignore_case: true, identifier: true}
segments:
  - name: high_value
    filter: value_usd >= 5000
    description: Transactions that tried to send $5,000 or more.
    synonyms: [high-value]
metrics:
  - name: transactions
    description: Transactions signed, including those that reverted.
    expr: count()
    synonyms: [transaction count, txs, txns]
  - name: active_wallets
    description: Distinct wallets that signed a transaction.
    expr: uniqExact(from_address)
    synonyms: [active addresses, unique wallets]
  - name: value_sent
    description: Dollar value moved by successful transactions.
    expr: sum(value_usd)
    filter: status = 'success'
    unit: USD
    format: {decimals: 2}
    synonyms: [value moved, transaction value]
  - name: gas_fees
    description: Gas paid, including by transactions that reverted.
    expr: sum(gas_fee_usd)
    unit: USD
    format: {decimals: 2}
    synonyms: [gas, gas spend, gas spent, network fees]
  - name: average_gas_fee
    description: Gas paid per transaction.
    ratio: {numerator: gas_fees, denominator: transactions}
    unit: USD
    format: {decimals: 4}
    synonyms: [avg gas fee, gas per transaction]
  - name: reverts
    description: Transactions that reverted.
    expr: count()
    filter: status = 'reverted'
    synonyms: [revert count]
  - name: revert_rate
    description: The share of transactions that reverted.
    ratio: {numerator: reverts, denominator: transactions}
    format: {style: percent, decimals: 1}
    synonyms: [failure rate]
  - name: wallet_retention
    description: Of the wallets that were active in a month, the share that were active in the next. It is dated by the first of the two.
    formula: retention(transactions, transactions, 1 month by wallet)
    format: {style: percent, decimals: 1}
  - name: onboarding_funnel
    description: Wallets that staked within 30 days of giving an approval. It is dated by the approval.
    formula: funnel(transactions where action = 'approve', transactions where action = 'stake', 30 days by wallet)
checks:
  - {column: gas_fee_usd, min: 0}
  - {metric: revert_rate, min: 0, max: 0.1}
