description: Household subscriptions, their cancellations and payments; office contracts with their MRR, seats and invoices.
owner: finance
