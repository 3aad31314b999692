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
    price: { type: 'currency', label: 'Price', min: 0, scale: 2 },
  },
  indexes: [{ fields: ['status'] }],
});
