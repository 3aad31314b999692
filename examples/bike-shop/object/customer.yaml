label: Customer
pluralLabel: Customers
datasource: workshop
nameField: name
fields:
  name: { type: text, label: Name, required: true, maxLength: 120 }
  email: { type: email, label: Email, unique: true }
  phone: { type: phone, label: Phone }
  newsletter: { type: boolean, label: Gets the newsletter, defaultValue: false }
