description: Orders, invoices and stock.
