table: shop.lines
grain: [order_id, line]
