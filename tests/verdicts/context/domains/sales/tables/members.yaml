table: shop.members
grain: [id]
filter: removed = 0
