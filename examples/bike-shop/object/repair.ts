import { defineObject } from 'metaledger/define';

const STATUSES = ['booked', 'waiting_for_parts', 'ready', 'collected'];

const labelFor = (value: string): string => value.replaceAll('_', ' ').replace(/^./, (first) => first.toUpperCase());

export default defineObject({
  label: 'Repair',
  pluralLabel: 'Repairs',
  datasource: 'workshop',
  nameField: 'ticket',
  fields: {
    ticket: { type: 'autonumber', label: 'Ticket', autonumberFormat: 'R-{0000}' },
    bike: { type: 'master_detail', label: 'Bike', reference: 'bike', required: true },
    problem: { type: 'textarea', label: 'Problem', required: true },
    status: {
      type: 'select',
      label: 'Status',
      defaultValue: 'booked',
      options: STATUSES.map((value) => ({ value, label: labelFor(value) })),
    },
    booked_on: { type: 'date', label: 'Booked', defaultValue: 'NOW()' },
    price: { type: 'currency', label: 'Price', min: 0, scale: 2, requiredWhen: "record.status == 'collected'" },
    price_with_tax: { type: 'formula', label: 'Price with tax', expression: 'record.price * 1.2', scale: 2 },
  },
  validations: [
    {
      name: 'ready_before_collected',
      type: 'state_machine',
      field: 'status',
      message: 'A repair is ready before it is collected, and stays collected.',
      transitions: {
        booked: ['waiting_for_parts', 'ready'],
        waiting_for_parts: ['ready'],
        ready: ['waiting_for_parts', 'collected'],
      },
    },
    {
      name: 'dear_repair',
      type: 'script',
      severity: 'warning',
      condition: 'record.price != null && record.price > 500',
      message: 'Ask the owner before a repair of more than 500.',
    },
  ],
  indexes: [{ fields: ['status'] }],
});
