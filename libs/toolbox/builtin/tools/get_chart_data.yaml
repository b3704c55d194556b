description: The points of one chart of the server's own dashboards, which get_dashboard_pages lists.
group: settings
one_host: true
needs: [system.dashboards]
parameters:
  title: {type: string, required: true, description: "Such as Queries/second."}
  dashboard: {type: string}
  lastHours: {type: number, unit: hours, default: 1, min: 0.01, max: 720}
  points: {type: integer, default: 30, min: 2, max: 500}
phrases:
  - chart data <title>
