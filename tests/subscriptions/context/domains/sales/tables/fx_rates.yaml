table: subs.fx_rates
description: US dollars for one unit of each currency, fixed for each UTC month.
status: supporting
grain: [currency, month]
