table: shop.orders_old
status: deprecated
use_instead: shop.orders
