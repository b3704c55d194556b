terms:
  - term: marketplace
    definition: Members buy from other members. We keep a commission on each order.
