description: Visits to the site.
owner: web
