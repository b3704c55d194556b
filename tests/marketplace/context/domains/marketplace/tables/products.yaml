table: market.products
description: One row per product in the shared catalogue. Any seller may offer any product.
grain: [product_id]
columns:
  list_price: The price of one unit before coupons, in US dollars.
record:
  names: [product]
  key: product
  show: [title, category, brand, list_price]
dimensions:
  - {name: product, expr: title, synonyms: [product name]}
  - name: category
    synonyms: [product category, department]
    values: {Electronics: [], Fashion: [clothing, apparel], Home: [homeware], Sports: [sporting goods], Toys: [], Beauty: [cosmetics]}
  - name: brand
    synonyms: [manufacturer]
    values: {Norvik: [], Kestrel: [], Lumora: [], Tamarack: [], Oakhart: [], Zephra: [], Bellwick: [], Quillon: []}
