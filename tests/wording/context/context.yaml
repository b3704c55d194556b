format: 1
fiscal_year_start: 2
