label: Workshop overview
widgets:
  - id: waiting
    title: Waiting for parts
    type: metric
    dataset: repair_figures
    values: [repairs]
    filter: { status: waiting_for_parts }
  - id: takings_by_month
    title: Takings by month
    type: line
    dataset: repair_figures
    dimensions: [month]
    values: [takings]
  - id: repairs_by_kind
    title: Repairs by kind of bike
    type: bar
    dataset: repair_figures
    dimensions: [bike_kind]
    values: [repairs]
