object: repair
env: [dev, test]
externalId: [bike, problem]
records:
  - bike: QC-101
    problem: Worn brake pads
    status: collected
    booked_on: { dialect: cel, source: daysAgo(40) }
    price: 48.5
  - bike: QC-101
    problem: Bent rear rim
    status: ready
    booked_on: { dialect: cel, source: daysAgo(6) }
    price: 129.9
  - bike: QC-102
    problem: Chain skips under load
    status: collected
    booked_on: { dialect: cel, source: daysAgo(33) }
    price: 35.2
  - bike: QC-102
    problem: Gear cable has snapped
    status: booked
    booked_on: { dialect: cel, source: daysAgo(1) }
  - bike: PS-201
    problem: Flat front tyre
    status: collected
    booked_on: { dialect: cel, source: daysAgo(18) }
    price: 14.95
  - bike: OB-301
    problem: Battery cuts out on hills
    status: waiting_for_parts
    booked_on: { dialect: cel, source: daysAgo(4) }
    price: 420
