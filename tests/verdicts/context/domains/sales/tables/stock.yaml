table: shop.stock
grain: [day, item]
time: day
snapshot: {entity: [item]}
