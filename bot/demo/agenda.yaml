# The demo's town, articles and venues are fictional. The demo adds the feed's address as it starts.
name: Riverside Voice
operator: Riverside Residents' Association
topics:
  - name: cycling
    stance: strongly for
    keywords: [bike lane, cycle lane, cyclist]
    points:
      - Safe routes get more children riding to school.
  - name: coal
    stance: against
    keywords: [coal mine, coal plant]
    points:
      - Burning coal fouls the air for every town downwind.
  - name: Riverside Rovers
    stance: for
    kind: team
    plural: true
    keywords: [Rovers]
blocked: [sponsored]
