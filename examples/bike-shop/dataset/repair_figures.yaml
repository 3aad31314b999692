label: Repair figures
object: repair
include: [bike]
dimensions:
  - { name: status, label: Status, field: status, type: string }
  - { name: bike_kind, label: Kind, field: bike.kind, type: string }
  - { name: month, label: Booked, field: booked_on, type: date, dateGranularity: month }
  - { name: client, label: Customer, field: bike.owner, type: lookup }
measures:
  - { name: repairs, label: Repairs, aggregate: count }
  - { name: takings, label: Takings, aggregate: sum, field: price, format: '0,0.00', currency: EUR }
  - { name: average, label: Average bill, aggregate: avg, field: price, format: '0,0.00', currency: EUR }
