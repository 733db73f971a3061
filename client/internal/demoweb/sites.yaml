# Every site, place and figure here is made up.

county-post.test:
  name: County Post
  partners: [arable-weekly.test, rack-and-cable.test]
  sections: {/farming/: Farming}
  stories:
    - path: /news/bridge-repairs
      headline: Old bridge to close for six weeks of repairs
      desk: City Desk
      text: |
        The stone bridge in the town centre will close to traffic next month while engineers replace its crumbling parapets.
        Buses will be diverted along the ring road, which adds about ten minutes to most journeys. A footway stays open throughout.
    - path: /news/wheat-harvest
      headline: Dry spell brings the wheat harvest forward by two weeks
      desk: Rural Desk
      section: /farming/
      text: &wheat |
        Combine harvesters are already at work across the county, after a hot June ripened winter wheat a fortnight early.
        Growers on heavy land report crop yields close to nine tonnes a hectare, while barley on lighter soil has suffered from the drought.
        Most grain is coming in dry enough to store, which spares farming businesses a large fuel bill.
    - path: /news/potato-blight
      headline: Potato growers warned of blight after a wet week
      desk: Rural Desk
      section: /farming/
      text: |
        Warm, damp nights have brought the first blight to potato crops in the west of the county, and growers are told to spray weekly.
        Farmers on heavy land cannot yet get a sprayer onto their fields. Agronomists fear that crop yields will fall by a tenth.
    - path: /news/barley-prices
      headline: Barley prices jump as the harvest ends
      desk: Rural Desk
      section: /farming/
      late: true
      text: |
        Feed barley rose by twelve pounds a tonne this week, as the last fields were cut and the harvest proved smaller than hoped.
        Farmers who still have wheat and barley in store are in no hurry to sell, say the county's grain merchants.
    - path: /arts/sheep-musical
      headline: Singing sheep steal the show in the school musical
      desk: Arts Desk
      text: |
        Thirty children dressed as sheep brought the audience to its feet on the opening night of the school musical.
        The shepherd forgot his lines, but his flock of lambs sang on without him. Tickets remain for Friday's performance.
    - path: /business/shares-rally
      headline: Bull market makes a cash cow of the local brokerage
      desk: Business Desk
      text: |
        Three years of a bull market have turned the county's only stockbroker into a cash cow for the bank that owns it.
        Fees rose by a fifth last quarter. The firm warned that a herd mentality among new investors could undo the gains quickly.
    - path: /sport/cup-final
      headline: Late goal settles the cup final
      desk: Sports Desk
      text: |
        A header in the last minute of extra time won the county cup on Saturday, in front of the largest crowd for twenty years.
        The losing side had led twice, and hit the post with the final kick. Both clubs start their league season in August.

arable-weekly.test:
  name: Arable Weekly
  partners: [stock-and-herd.test]
  stories:
    - path: /agronomy/cover-crops
      headline: Cover crops cut the fertiliser bill in a five-year trial
      desk: Agronomy Desk
      text: |
        Plots sown with clover and rye over winter needed a quarter less nitrogen fertiliser for the following maize crop.
        The trial also found more earthworms and better drainage. Good soil management paid for the seed by the third season.
        Its organisers say that sustainable agriculture needs such figures more than it needs slogans.
    - path: /machinery/spot-sprayers
      headline: Camera-guided sprayers halve herbicide use
      desk: Machinery Desk
      text: |
        A sprayer that opens each nozzle only over a weed used half as much herbicide in sugar beet as a conventional machine.
        Precision farming equipment of this kind is still dear, and contractors expect to share one between several farms.
    - path: /markets/early-harvest
      headline: Early start to the wheat harvest
      desk: County Post
      text: *wheat

stock-and-herd.test:
  name: Stock and Herd
  partners: [county-post.test]
  stories:
    - path: /beef/store-cattle
      headline: Store cattle prices climb as the grass returns
      desk: Markets Desk
      text: |
        Rain has revived pasture, and buyers came back to the auction mart in force. Store cattle averaged six per cent more than a month ago.
        Heifers with calves at foot were in most demand. Livestock auctioneers expect prices to hold until silage is made.
    - path: /health/bluetongue
      headline: Vets urge sheep farmers to vaccinate against bluetongue
      desk: Health Desk
      text: |
        Midges that carry bluetongue are active earlier than usual, and vets want ewes and rams vaccinated before the breeding season.
        Dairy herds can lose milk yield for weeks after infection. Keepers of any livestock must report suspected cases at once.

rack-and-cable.test:
  name: Rack and Cable
  stories:
    - path: /server-farm-wind
      headline: Server farm signs up with an offshore wind farm
      desk: Technology Desk
      text: |
        The region's largest server farm will buy all of its electricity from a new wind farm for the next fifteen years.
        The operator says that the deal fixes its costs, and that heat from the halls will warm a public swimming pool nearby.
