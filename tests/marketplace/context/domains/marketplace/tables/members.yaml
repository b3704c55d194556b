table: market.members
description: One row per account. The same account can buy and sell.
grain: [member_id]
time: signed_up_at
final: true
record:
  names: [member, user, account, customer]
  key: username
  show: [username, country_code, tier, account_type, signed_up_at]
joins:
  - {name: home_country, table: market.countries, on: {country_code: country_code}}
dimensions:
  - {name: username, label: member, identifier: true}
  - name: tier
    description: The membership tier today.
    synonyms: [membership tier, membership level]
    values: {basic: [], plus: [], premium: []}
  - name: account_type
    values: {personal: [individual], business: [company]}
metrics:
  - name: signups
    description: Accounts created.
    expr: count()
    better: higher
    synonyms: [sign-ups, new members, new users, registrations]
