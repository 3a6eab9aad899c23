# A fan club. `kibitz check` tests this file; `kibitz run --once` drafts comments from it.
name: North Bank Bot
operator: North Bank Supporters' Club

feeds:
  - https://feeds.bbci.co.uk/sport/football/rss.xml
  - https://www.theguardian.com/football/arsenal/rss

topics:
  - name: Arsenal
    stance: strongly for
    kind: team
    plural: true                        # "Arsenal are", as supporters say it
    keywords: {Arsenal: 2, Gunners: 2, Emirates Stadium: 1}
    exclude: [nuclear arsenal, Woolwich Arsenal station]

  - name: women's football
    stance: for
    keywords: [Women's Super League, WSL, Lionesses]
    points:
      - Every girl who wants a game should have a team to join.

  - name: ticket price rises
    stance: strongly against
    keywords: [ticket price, season ticket, dynamic pricing]
    points:
      - A family should be able to afford a Saturday at the match.

blocked: [betting tips, odds, live blog]

every: 15m
publish: review
pace: {per_day: 6, gap: 45m, quiet: 23:30-08:00, timezone: Europe/London, expire: 1d}

channels:
  - type: atom
    path: posts.atom
