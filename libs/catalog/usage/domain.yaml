description: >-
  How Plumbline itself is used, not the business's data. What people ask it, what it declines, which
  terms confuse it, which sources its answers use, its rounds, tokens, cost and latency, and the
  ratings and corrections that it gets.
