table: demo.token_transfers
description: >-
  One row per Transfer event, once read with FINAL. Besides payments it holds mints, burns,
  zero-value transfers and NFTs.
status: authoritative
grain: [block_time, chain, tx_hash, log_index]
time: block_time
final: true
freshness: 26h
columns:
  token_address: Lower case, and unique only within a chain.
  raw_value: UInt256 base units for erc20, the token id for erc721. Never sum it across tokens.
  from_address: The zero address for a mint.
  to_address: The zero address for a burn.
  feed: How the row was ingested. A replay repeats rows, which FINAL removes. Don't filter on it.
record:
  names: [transfer event]
  key: tx_hash
  show: [block_time, chain, tx_hash, token_address, standard, from_address, to_address, raw_value]
joins:
  - name: meta
    table: demo.tokens
    on: {chain: chain, token_address: address}
    ignore_case: [address]
  - name: price
    table: demo.token_prices
    on: {chain: chain, token_address: token_address, "toDate(block_time, 'UTC')": price_date}
amounts:
  - {name: scaled_amount, raw: raw_value, decimals: meta.decimals}
dimensions:
  - name: chain
  - {name: token, expr: "coalesce(meta.symbol, 'unlisted')"}
  - {name: contract, expr: token_address, synonyms: [token address], ignore_case: true, identifier: true}
  - {name: sender, expr: from_address, ignore_case: true, identifier: true}
  - {name: receiver, expr: to_address, ignore_case: true, identifier: true}
  - {name: tx_hash, label: transaction hash, ignore_case: true, identifier: true}
metrics:
  - name: transfers
    description: Payments in fungible tokens. Mints, burns, zero-value transfers and NFTs are left out.
    expr: count()
    filter: &payment >-
      standard = 'erc20' AND raw_value > 0
      AND from_address != '0x0000000000000000000000000000000000000000'
      AND to_address != '0x0000000000000000000000000000000000000000'
    synonyms: [token transfers, transfer count, payments]
  - name: transfer_value
    description: Dollar value of payments at the day's price. Unlisted tokens have no price and are left out.
    expr: sum(scaled_amount * price.price_usd)
    filter: >-
      standard = 'erc20' AND raw_value > 0 AND meta.decimals IS NOT NULL
      AND from_address != '0x0000000000000000000000000000000000000000'
      AND to_address != '0x0000000000000000000000000000000000000000'
    unit: USD
    format: {decimals: 2}
    synonyms: [value transferred, transfer volume, payment value]
  - name: amount_transferred
    description: Payments in whole tokens, for each token. Unknown for unlisted tokens.
    expr: sum(scaled_amount)
    filter: *payment
    per: [token]
    format: {decimals: 4}
    synonyms: [transferred amount, transfer amount]
  - name: unique_senders
    description: Distinct addresses that made a payment.
    expr: uniqExact(from_address)
    filter: *payment
    synonyms: [senders]
  - name: unique_receivers
    description: Distinct addresses that received a payment.
    expr: uniqExact(to_address)
    filter: *payment
    synonyms: [receivers]
  - name: amount_minted
    description: Whole tokens created, for each token.
    expr: sum(scaled_amount)
    filter: standard = 'erc20' AND from_address = '0x0000000000000000000000000000000000000000'
    per: [token]
    format: {decimals: 4}
    synonyms: [minted amount]
  - name: amount_burned
    description: Whole tokens destroyed, for each token.
    expr: sum(scaled_amount)
    filter: standard = 'erc20' AND to_address = '0x0000000000000000000000000000000000000000'
    per: [token]
    format: {decimals: 4}
    synonyms: [burned amount]
  - name: net_issuance
    description: Whole tokens minted less those burned, for each token.
    derived: amount_minted - amount_burned
    per: [token]
    format: {decimals: 4}
  - name: nft_transfers
    label: NFT transfers
    description: Transfer events of NFTs, including their mints and burns.
    expr: count()
    filter: standard = 'erc721'
caveats:
  - text: About 9% of payments are in unlisted tokens, whose amount and value are unknown.
    metrics: [transfer_value]
checks:
  - {not_null: token_address}
  - {metric: transfers, min: 1}
