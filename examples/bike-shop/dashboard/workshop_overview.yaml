label: Workshop overview
dateRange: { field: booked_on, defaultRange: last_90_days }
widgets:
  - id: waiting
    title: Waiting for parts
    type: metric
    dataset: repair_figures
    values: [repairs]
    filter: { status: waiting_for_parts }
    colorVariant: warning
    layout: { x: 8, y: 0, w: 4, h: 2 }
  - id: takings_by_week
    title: Takings by week
    type: column
    dataset: repair_figures
    dimensions: [month]
    values: [takings]
    options: { dateGranularity: week }
    layout: { x: 0, y: 2, w: 8, h: 4 }
  - id: repairs_by_kind
    title: Repairs by kind of bike
    type: donut
    dataset: repair_figures
    dimensions: [bike_kind]
    values: [repairs]
    layout: { x: 8, y: 2, w: 4, h: 4 }
  - id: takings
    title: Takings
    dataset: repair_figures
    values: [takings]
    compareTo: { kind: previousPeriod }
    layout: { x: 0, y: 0, w: 4, h: 2 }
  - id: average
    title: Average bill
    dataset: repair_figures
    values: [average]
    layout: { x: 4, y: 0, w: 4, h: 2 }
  - id: clients
    title: Customers
    type: table
    dataset: repair_figures
    dimensions: [client]
    values: [repairs, takings, average]
    options: { sortBy: takings, sortOrder: desc }
    layout: { x: 0, y: 6, w: 12, h: 3 }
