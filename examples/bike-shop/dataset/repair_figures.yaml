label: Repair figures
object: repair
include: [bike]
dimensions:
  - { name: status, field: status, type: string }
  - { name: bike_kind, field: bike.kind, type: string }
  - { name: month, field: booked_on, type: date, dateGranularity: month }
measures:
  - { name: repairs, label: Repairs, aggregate: count }
  - { name: takings, label: Takings, aggregate: sum, field: price }
