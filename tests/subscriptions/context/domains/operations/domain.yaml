description: Customer support tickets, reply times and satisfaction; stock in the warehouses.
owner: customer operations
