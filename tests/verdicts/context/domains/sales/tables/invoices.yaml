table: shop.invoices
grain: [id]
final: true
