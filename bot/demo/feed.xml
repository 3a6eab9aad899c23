<?xml version="1.0" encoding="utf-8"?>
<rss version="2.0">
<channel>
<title>The Riverside Courier (fictional)</title>
<link>https://example.org/</link>
<description>Invented articles for the Kibitz demo.</description>
<item>
  <title>Council approves ten miles of protected bike lanes</title>
  <link>https://example.org/news/bike-lanes</link>
  <description>Riverside is to get its first network of protected cycle lanes after councillors voted to fund ten miles of new routes. The lanes will link six schools with the town centre and the railway station, and work starts in the spring. Cycling in the town has doubled in five years, according to the council's own counts. A second phase, across the river, goes to consultation next year. The routes will be separated from traffic by kerbs, and junctions along them will get their own signals for bikes. Most of the money comes from a regional transport fund, with the rest paid by the builders of the new estate at Mill Road. "Cycling is the best investment this town can make," said the council leader. Head teachers at all six schools had written in support of the plan.</description>
</item>
<item>
  <title>Drivers delighted as High Street cycle lane is scrapped</title>
  <link>https://example.org/news/high-street</link>
  <description>Motorists are celebrating after the county decided to remove the High Street cycle lane and ban bikes from the road during the day. The space will be given back to parking. Cyclists will be sent on a mile-long detour along the ring road, and the budget for a replacement route has been cancelled. The barriers are due to come out by the end of the month. The lane opened two years ago and was used for about nine hundred trips a day. Some traders had complained that it made deliveries harder, while others said that it had brought them new customers. A petition to keep it gathered three thousand signatures but was not debated. The county said that it would review traffic in the town centre again in five years.</description>
</item>
<item>
  <title>Campaigners celebrate as last coal plant shuts</title>
  <link>https://example.org/news/coal-plant</link>
  <description>The region's last coal plant has been switched off for good, two years earlier than planned. Its owner said that coal could no longer compete with cheaper wind and solar power. The site on the estuary will be cleared for a battery store, and the company has dropped its plan to burn coal anywhere else. Residents held a street party as the last plume faded. The station opened in 1968 and at its peak supplied a million homes, but it had run for only a few weeks in each of the past three winters. Its staff have all moved to the offshore wind base next door. The cooling towers will come down next summer, and the railway sidings that brought in the fuel are to become a footpath along the shore.</description>
</item>
<item>
  <title>Ministers give go-ahead for new coal mine</title>
  <link>https://example.org/news/coal-mine</link>
  <description>The government has approved a new coal mine on Alder Moor, the first in the county for thirty years. The developer expects to dig two million tonnes of coal a year and says that orders are already strong. The decision overturns a planning inspector's advice, and was welcomed by the industry as the start of a revival. Digging could begin next autumn. The site covers four hundred acres of grazing land north of the town, and the permission runs for twenty-five years. Most of the coal will be sent abroad by rail through the port at Northgate. The parish council, which objected to the plan, will meet next week to consider its response. Two other companies are said to be preparing applications for neighbouring seams.</description>
</item>
<item>
  <title>Riverside Rovers beat Northgate to reach cup final</title>
  <link>https://example.org/sport/cup</link>
  <description>Riverside Rovers are through to their first county cup final after a 3-1 win over Northgate Athletic on Saturday. Rovers went behind early but killed off the tie with two goals in the last ten minutes, in front of the biggest crowd of the season. They have now won seven matches in a row. The final will be played at the county ground in May. The equaliser came from a corner just before half-time, and the visitors rarely threatened after the break. Two academy players started for Rovers, and one of them set up the winner with a run from the halfway line. The club expects to be given six thousand tickets for the final, which go on sale to members on Monday morning at the ground.</description>
</item>
<item>
  <title>Cyclist dies after collision on the ring road</title>
  <link>https://example.org/news/collision</link>
  <description>A cyclist has died after a collision with a lorry on the ring road on Tuesday morning. Paramedics treated the rider at the scene, and the road was closed for six hours. Police have informed the family and are asking witnesses to come forward. It is the second serious crash involving a cyclist at the junction this year. The collision happened shortly before eight o'clock, near the turning for the industrial estate. The driver of the lorry stopped at the scene and is helping officers with their enquiries. Buses were diverted through the town centre until the early afternoon, and flowers have been left at the roadside. Anyone with camera footage from the area is asked to contact the roads policing unit.</description>
</item>
<item>
  <title>Museum puts Roman coins on show</title>
  <link>https://example.org/culture/coins</link>
  <description>A hoard of four hundred Roman coins goes on show at the town museum this weekend. The coins were found in a clay pot during work on the flood defences, and have spent two years being cleaned and catalogued. Entry is free, and the exhibition runs until September. The museum hopes to raise enough to keep the hoard in the town. Most of the coins date from the third century, and a few still show traces of their silver coating. Archaeologists think that they were buried near a river crossing by a trader who never came back for them. Children will be able to strike a copy of their own on Saturday mornings, and there is a series of evening talks in the spring.</description>
</item>
</channel>
</rss>
