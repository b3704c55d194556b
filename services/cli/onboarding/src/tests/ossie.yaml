# Model-written.
version: "0.2.0.dev0"
semantic_model:
  - name: Shop Floor
    description: Sales
    ai_context: Amounts are in euros.
    datasets:
      - name: sales
        source: shop.public.sales
        primary_key: [id]
        fields:
          - {name: net, expression: {dialects: [{dialect: ANSI_SQL, expression: "price - COALESCE(discount, 0)"}]}, datatype: Decimal}
          - {name: sold_on, expression: {dialects: [{dialect: ANSI_SQL, expression: CAST(sold_at AS DATE)}]}, datatype: Date}
          - {name: odd, expression: {dialects: [{dialect: MDX, expression: "[a].[b]"}]}, dimension: {}}
      - name: items
        source: shop.items
        fields:
          - {name: brand, expression: {dialects: [{dialect: ANSI_SQL, expression: UPPER(brand_name)}]}, dimension: {is_time: false}, ai_context: {synonyms: [make]}}
      - {name: recent, source: SELECT * FROM sales}
    relationships:
      - {name: sold_item, from: sales, to: items, from_columns: [item_id], to_columns: [id]}
    metrics:
      - {name: revenue, expression: {dialects: [{dialect: ANSI_SQL, expression: SUM(sales.net)}]}}
      - {name: cost, expression: {dialects: [{dialect: ANSI_SQL, expression: SUM(sales.units * items.unit_cost)}]}}
      - {name: per_item, expression: {dialects: [{dialect: ANSI_SQL, expression: SUM(sales.net) / COUNT(DISTINCT items.id)}]}}
      - {name: hashed, expression: {dialects: [{dialect: ANSI_SQL, expression: SUM(HASH(sales.net))}]}}
