object: customer
env: [dev, test]
records:
  - { name: Quay Couriers, email: fleet@quay.example, newsletter: true }
  - { name: Park School, email: office@park-school.example }
  - { name: Øster Bakery, email: orders@bakery.example, newsletter: true }
