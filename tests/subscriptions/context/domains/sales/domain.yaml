description: Orders, revenue, vouchers, parcels and carriers, refunds and customer sign-ups of the coffee shop.
owner: commercial analytics
