description: Parcels and their tonnage.
owner: stock-data
