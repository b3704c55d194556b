table: shop.accounts
