# What people call things. The venue file's own values are added to these, and come first.

# Each line is one family. A missing cuisine's nearest alternative shares the most lines with it.
cuisines:
  - british, english, scottish, welsh, irish, cornish, gastropub, traditional, fish and chips
  - french, belgian, swiss, corsican, corsica, bistro, brasserie, modern european, european
  - italian, tuscan, venetian, sicilian, sardinian, neapolitan, pizza, pasta
  - spanish, catalan, basque, galician, portuguese, tapas, mediterranean
  - greek, cypriot, maltese, turkish, mediterranean
  - swedish, danish, norwegian, finnish, icelandic, scandinavian, nordic, european, modern european
  - german, austrian, dutch, polish, czech, slovak, hungarian, romanian, bulgarian, serbian,
    croatian, albanian, balkan, russian, ukrainian, lithuanian, georgian, armenian,
    eastern european, european, modern european
  - turkish, lebanese, persian, iranian, iraqi, syrian, israeli, palestinian, kurdish, arabic,
    egyptian, moroccan, middle eastern, kebab, falafel
  - indian, pakistani, bangladeshi, bengali, punjabi, nepalese, nepali, sri lankan, afghan,
    south indian, north indian, curry
  - chinese, cantonese, sichuan, szechuan, taiwanese, tibetan, mongolian, dim sum, dumpling, noodle
  - japanese, korean, sushi, ramen, noodle
  - thai, vietnamese, malaysian, indonesian, singaporean, filipino, burmese, cambodian,
    south east asian
  - asian, asian oriental, oriental, pan asian, panasian, east asian, chinese, japanese, korean,
    thai, vietnamese, malaysian, indonesian, singaporean
  - african, north african, south african, west african, east african, moroccan, tunisian,
    algerian, ethiopian, eritrean, somali, nigerian, ghanaian, kenyan
  - mexican, tex mex, latin american, south american, brazilian, peruvian, argentinian, colombian,
    chilean, venezuelan, cuban, caribbean, jamaican
  - american, north american, canadian, cajun, hawaiian, burger, barbecue, steak, steakhouse,
    fast food, fried chicken
  - international, world, fusion, australian, australasian, new zealand, polynesian
  - seafood, fish, fish and chips, sushi
  - vegetarian, vegan
  - halal
  - kosher
  - gluten free

# Phrases, and what they stand for when the venue file lacks the phrase itself, best first.
meanings:
  food:
    pizza, pizzeria, pasta: pizza, italian
    italy: italian
    curry, india: indian
    sushi, ramen, japan: japanese
    dim sum, china: chinese
    tapas, spain: spanish
    taco, burrito, mexico: mexican
    france: french
    thailand: thai
    kebab: turkish
    burger, hamburger: burger, american, north american
    fish, sea food: seafood, fish
    veggie, vegetarian: vegetarian, vegan
    bbq, barbeque, barbecue: barbecue, bbq, barbeque
    steak, steakhouse, steak house: steak, steakhouse, steak house
    gastro pub: gastropub
    british: english, scottish, welsh
  area:
    centre, center, central, centrally, downtown, middle of town: &centre
      centre, center, city centre, city center, town centre, town center, central, downtown
    city centre, city center, town centre, town center: *centre
    north, northern, northside: north
    south, southern, southside: south
    east, eastern, eastside: east
    west, western, westside: west
    riverside, river: riverside, river
  kind:
    pub, inn: pub, gastropub, bar
    bar, wine bar, cocktail bar: bar, wine bar, pub
    cafe, coffee shop, coffee, coffee house, tea room: cafe, coffee shop
    takeaway, take away, takeout, fast food: takeaway, fast food
    bakery: bakery

# Phrases with a fixed value.
values:
  price:
    cheap: cheap, cheaply, cheapest, inexpensive, budget, affordable, low cost, low price,
      low priced, bargain, cheapish, cheep
    moderate: moderate, moderately, mid range, midrange, mid price, mid priced,
      medium price, medium priced,
      average price, average priced, reasonably priced, reasonable price
    expensive: expensive, expensively, pricey, pricy, costly, upmarket, upscale, high end,
      high priced, high price, posh, fine dining, luxury, fancy restaurant, fancy place,
      somewhere fancy, something fancy
    cheaper: cheaper, less expensive, less pricey, lower price
    dearer: dearer, pricier, fancier, posher, more expensive, more upmarket
  family_friendly:
    "yes": child friendly, children friendly, kid friendly, kids friendly, family friendly,
      child, children, kid, my family, the family, for families, family restaurant,
      family meal, toddler, baby
    "no": adults only, adult only, child free, kid free

# Words before "food" that name no cuisine.
praise: amazing, authentic, awesome, better, decent, delicious, excellent, fantastic, favourite,
  favorite, fresh, healthy, hot, local, proper, quality, quick, serves, severing, similar, specific,
  particular, tasty, wonderful, yummy, priced, offers, offering, sells, selling, servings, served,
  enjoy, prefer, eating, certain, style, regarding, includes, provides, providing, having
