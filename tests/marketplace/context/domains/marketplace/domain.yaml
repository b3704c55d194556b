description: Orders, refunds, members, products, site traffic and marketing spend of the online marketplace.
owner: analytics
