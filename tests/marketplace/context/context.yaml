format: 1
timezone: UTC
week_start: monday
dimensions:
  - name: channel
    description: The marketing channel that brought the visit or order, or that the money was spent on. Direct has no spend.
    synonyms: [marketing channel, traffic source]
    values:
      search: [paid search]
      social: [social media, paid social]
      email: [newsletter]
      affiliate: [affiliates]
      direct: []
  - name: device
    synonyms: [device type]
    values: {mobile: [phone, smartphone], desktop: [computer], tablet: []}
