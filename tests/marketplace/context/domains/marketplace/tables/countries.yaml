table: market.countries
description: One row per country in which the marketplace operates.
grain: [country_code]
record: {names: [country], key: country, show: [name, region]}
dimensions:
  - name: country
    expr: name
    values:
      United States: [US, USA, American]
      Canada: [Canadian]
      Mexico: [Mexican]
      Brazil: [Brazilian]
      United Kingdom: [UK, Britain, British]
      Germany: [German]
      France: [French]
      Spain: [Spanish]
      Japan: [Japanese]
      Australia: [Australian]
  - name: region
    values:
      North America: [North American]
      Latin America: [LATAM, Latin American]
      Europe: [European]
      Asia Pacific: [APAC]
