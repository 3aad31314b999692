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
  - bike: PS-201
    problem: Loose headset
    status: collected
    booked_on: { dialect: cel, source: daysAgo(12) }
    price: 62
  - bike: QC-102
    problem: Cracked saddle
    status: collected
    booked_on: { dialect: cel, source: daysAgo(25) }
    price: 74.5
  - bike: QC-101
    problem: Stand has sheared off
    status: collected
    booked_on: { dialect: cel, source: daysAgo(47) }
    price: 156
  - bike: OB-301
    problem: Motor cable is chafed
    status: collected
    booked_on: { dialect: cel, source: daysAgo(54) }
    price: 210.4
  - bike: QC-102
    problem: Worn cassette
    status: collected
    booked_on: { dialect: cel, source: daysAgo(61) }
    price: 118
  - bike: PS-201
    problem: Hub gear slips
    status: collected
    booked_on: { dialect: cel, source: daysAgo(68) }
    price: 187.25
  - bike: QC-101
    problem: Cargo box hinge
    status: collected
    booked_on: { dialect: cel, source: daysAgo(75) }
    price: 96
  - bike: OB-301
    problem: Display stays dark
    status: collected
    booked_on: { dialect: cel, source: daysAgo(110) }
    price: 440
  - bike: QC-102
    problem: Buckled front wheel
    status: collected
    booked_on: { dialect: cel, source: daysAgo(130) }
    price: 385
