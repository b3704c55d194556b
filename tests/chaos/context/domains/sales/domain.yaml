description: Orders and revenue.
owner: sales-data
