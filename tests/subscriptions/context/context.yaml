format: 1
timezone: America/New_York
week_start: monday
fiscal_year_start: 2
dimensions:
  - name: country
    synonyms: [market]
    values:
      US: [United States, USA, America]
      DE: [Germany, German]
      GB: [United Kingdom, UK, Britain]
      FR: [France, French]
      IT: [Italy, Italian]
      "NO": [Norway, Norwegian]
      SE: [Sweden, Swedish]
    groups:
      nordics: ["NO", SE]
      europe: [DE, GB, FR, IT, "NO", SE]
  - name: currency
    values: {USD: [], EUR: [euro, euros], GBP: [sterling, pounds], NOK: [], SEK: []}
  - name: product
    synonyms: [coffee, SKU]
    values:
      House Blend: []
      Espresso Roast: [espresso]
      Ethiopia Guji: []
      Colombia Huila: []
      Decaf: []
      Gift Box: []
