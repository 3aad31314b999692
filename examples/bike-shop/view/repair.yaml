object: repair
listViews:
  open:
    label: Open repairs
    columns: [ticket, bike.model, bike.owner.name, status]
    filter:
      - { field: status, operator: not_equals, value: collected }
  board:
    label: Board
    type: kanban
    columns: [ticket, problem]
    kanban: { groupByField: status, columns: [ticket, problem] }
