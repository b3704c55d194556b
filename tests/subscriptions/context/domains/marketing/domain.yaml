description: Email campaigns, website traffic and use of the mobile app.
owner: growth
