object: bike
env: [dev, test]
externalId: frame_number
records:
  - { frame_number: QC-101, model: Long hauler, kind: cargo, owner: Quay Couriers }
  - { frame_number: QC-102, model: Town sprinter, kind: road, owner: Quay Couriers }
  - { frame_number: PS-201, model: Three-speed, kind: city, owner: Park School }
  - { frame_number: OB-301, model: Bread trike, kind: electric, owner: Øster Bakery }
