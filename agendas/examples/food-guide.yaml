# A food guide. `kibitz chat` finds its venues; `kibitz run` drafts a pick every Friday.
name: Riverside Eats
operator: The Riverside Food Guide

restaurants: venues.csv                 # relative to this file
picks: {at: fri 12:00, where: {area: riverside}}

feeds:
  - https://www.theguardian.com/food/rss

topics:
  - name: independent restaurants
    stance: strongly for
    keywords: [restaurant, bistro, family-run, hospitality]
    points:
      - Money spent at a local table stays in the town.

  - name: food waste
    stance: against
    keywords: [surplus food, leftovers, wasted food]
    points:
      - Good food belongs on a plate, not in a bin.

publish: review
pace: {per_day: 3, gap: 2h, quiet: 22:00-08:00, timezone: Europe/London}

channels:
  - type: atom
    path: posts.atom
