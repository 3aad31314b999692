/** Small bodies that fit together. An agent learns more from them than from a schema alone. */
export const EXAMPLES: Record<string, { name: string; [key: string]: unknown }> = {
  object: {
    name: 'ticket',
    label: 'Ticket',
    fields: {
      title: { type: 'text', label: 'Title', required: true },
      status: {
        type: 'select',
        options: [
          { label: 'Open', value: 'open', default: true },
          { label: 'Done', value: 'done' },
        ],
      },
      hours: { type: 'number', min: 0 },
      due_on: { type: 'date' },
      follows: { type: 'lookup', reference: 'ticket' },
      minutes: { type: 'formula', expression: 'record.hours * 60', returnType: 'number' },
      sequels: { type: 'summary', summaryOperations: { object: 'ticket', field: 'id', function: 'count' } },
    },
    validations: [
      {
        type: 'script',
        name: 'done_needs_hours',
        condition: "record.status == 'done' && record.hours == null",
        message: 'Give the hours before you close it.',
      },
    ],
  },
  object_extension: { name: 'ticket', extend: 'ticket', fields: { note: { type: 'textarea' } } },
  view: {
    name: 'ticket.open',
    object: 'ticket',
    viewKind: 'list',
    config: {
      label: 'Open tickets',
      columns: ['title', 'due_on', 'follows.title'],
      filter: [{ field: 'status', operator: 'equals', value: 'open' }],
    },
  },
  dataset: {
    name: 'ticket_figures',
    label: 'Ticket figures',
    object: 'ticket',
    include: ['follows'],
    dimensions: [
      { name: 'status', field: 'status' },
      { name: 'month', field: 'due_on', type: 'date', dateGranularity: 'month' },
      { name: 'earlier_status', field: 'follows.status' },
    ],
    measures: [
      { name: 'tickets', aggregate: 'count' },
      { name: 'total_hours', aggregate: 'sum', field: 'hours' },
    ],
  },
  dashboard: {
    name: 'support',
    label: 'Support',
    widgets: [
      { id: 'open', type: 'metric', dataset: 'ticket_figures', values: ['tickets'], filter: { status: 'open' } },
      { id: 'effort', type: 'bar', dataset: 'ticket_figures', dimensions: ['month'], values: ['total_hours'] },
    ],
  },
  app: {
    name: 'help_desk',
    label: 'Help desk',
    navigation: [
      { id: 'tickets', type: 'object', label: 'Tickets', objectName: 'ticket', viewName: 'open' },
      { id: 'overview', type: 'dashboard', label: 'Overview', dashboardName: 'support' },
    ],
  },
};
