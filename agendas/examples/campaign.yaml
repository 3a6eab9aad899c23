# A campaign group. `kibitz check` tests this file; `kibitz run --once` drafts comments from it.
name: Riverside Cyclists
operator: Riverside Cycling Campaign    # named whenever someone asks who runs the bot

feeds:
  - https://feeds.bbci.co.uk/news/england/rss.xml
  - https://www.theguardian.com/environment/rss

topics:
  - name: cycling                       # as it is said in the middle of a sentence
    stance: strongly for                # strongly for | for | against | strongly against
    keywords: [bike lane, cycle lane, cycle route, cyclist, bicycle]
    exclude: [Tour de France]           # articles with these words are about something else
    points:                             # your own reasons, used word for word
      - Safe routes get more children riding to school.
      - People who arrive by bike spend their money in local shops.

  - name: public transport
    stance: for
    keywords: {bus: 2, tram: 2, railway: 1, fare: 0.5}    # words can have weights
    points:
      - A reliable bus is what lets a household do without a second car.

  - name: coal
    stance: against
    keywords: [coal mine, coal plant, colliery]
    points:
      - Every coal plant that closes means cleaner air for the towns downwind.

blocked: [sponsored, advertisement]     # articles with these words are left alone

every: 30m
publish: review                         # nothing goes out until you approve it
pace: {per_day: 8, gap: 30m, quiet: 22:30-07:00, timezone: Europe/London}

channels:
  - type: atom
    path: posts.atom
  # - type: webhook
  #   url: ${HOOK_URL}                  # secrets come from the environment
