format: 1
name: agrarian
description: Farming and its markets, as reported in Britain, America and Australia.
about: Agriculture and farming, from crops, harvests and grain to livestock and dairy, and farmers and agribusiness.

# These are also the credible sources.
seeds:
  - https://www.fwi.co.uk/news
  - https://www.farmprogress.com/
  - https://www.agweek.com/
  - https://www.agriculture.com/
  - https://www.agweb.com/
  - https://www.agdaily.com/

# Weight 3 is about farming wherever it stands, 2 usually is, and 1 only supports the others.
# A word after "=" matches as written, where its other forms would mean something else.
terms:
  3:
    # The sector
    - agriculture, agricultural, farming, farms, farmer, agrarian, agribusiness
    - agri, agritech, agtech, agrifood, agroecology, agroecological, agroforestry
    - rural economy, sustainable agriculture, regenerative agriculture, precision farming, precision agriculture
    - small-scale farming, organic farming, mixed farming, family farm, tenant farmer, farm worker, farmworker, farmhand
    - farmland, farmgate, farm gate, farmyard, smallholder, smallholding, crofter, crofting, food security
    - agricultural machinery, tractor technology, farm equipment, farm income
    # Policy
    - usda, defra, nfu, ahdb, abares, farm bureau, farmers union, farm bill, farm subsidy, farm service agency
    - common agricultural policy, basic payment scheme, sustainable farming incentive, environmental land management
    - countryside stewardship, rural payments agency, agricultural property relief, conservation reserve program
    - commodity credit corporation, food and agriculture organization, national farmers federation
    - primary producer, primary industries, federated farmers, teagasc, copa-cogeca, farm credit, farm loan, farm debt
    - rural development, rural affairs, rural policy, rural community, rural crime, rural broadband, rural health
    - farm tax, farm succession, young farmer, farm safety, farm tenancy, agritourism, carbon farming, soil carbon
    # Labour
    - farm labour, farm workforce, seasonal worker, harvest worker, fruit picker, h-2a, gangmaster
    - pacific australia labour mobility, jackaroo, jillaroo, station hand, shearer
    # Drought and disaster aid
    - drought aid, drought assistance, drought relief, drought support, drought fund, drought resilience, drought loan
    - farm household allowance, farm aid, hay run, destocking, prevented planting, irrigator, water buyback
    # Biosecurity
    - farm biosecurity, biosecurity levy, biosecurity zone, phytosanitary, aphis, apha, plant health, noxious weed
    - varroa, fruit fly, khapra beetle, xylella, citrus greening, feral pig, wild dog, mouse plague, locust plague
  2:
    - tractor, telehandler, john deere, agco, massey ferguson, case ih, kubota, claas, fendt
    - fao, checkoff, red tractor, biosecurity, paddock, agronomist, extension service, land grant
    - rural land, rural property, rural business, landholder, land manager, fire ant, water entitlement, basin plan
    - food production, food aid, slurry, manure, murray-darling, water allocation, cooperative extension
  1:
    - rural, countryside, drought, rainfall, frost, el nino, la nina, groundwater, aquifer, water rights
    - quarantine, bushfire, backpacker, traceability, landowner, rewilding, outback
    - acre, hectare, barn, =organic, famine, foodstuff, food prices, food supply, subsidy, nitrate, ethanol, biofuel, biodiesel

categories:
  Agriculture:
    3:
      # Growing
      - crop, crop production, crop yields, crop rotation, crop insurance, cover crop, cropland, arable, agronomy, agronomic
      - harvesting, cultivation, horticulture, viticulture, greenhouse production, glasshouse, polytunnel, broadacre
      - cultivate, irrigate, horticultural, horticulturist, viticultural
      - soil management, soil health, soil moisture, topsoil, subsoil, tillage, direct drilling, stubble, fallow
      - irrigation systems, irrigation, center pivot, pest control, fertilizer application, seed varieties, seedbed
      - grower, acreage, =plantings, =sowing, =sowings, =sown, combine harvester, baler, crop sprayer, seed drill
      - herbicide, fungicide, insecticide, glyphosate, dicamba, neonicotinoid, agrochemical, crop protection
      - blackgrass, black-grass, waterhemp, palmer amaranth, septoria, fusarium, rootworm, armyworm, flea beetle, tar spot, winterkill
      # Grains and oilseeds
      - wheat, durum, corn, maize, barley, oats, sorghum, millet, triticale, rice, rice paddy, grain, feedgrain, feed grain, bushel
      - soybean, soyabean, soya, soy, soymeal, soyoil, oilseed, oilseed rape, rapeseed, canola, sunflowerseed, sunflower seed
      - linseed, flaxseed, cottonseed, groundnut, copra, palm oil, palm kernel, palm olein, vegetable oil, edible oil, oilmeal
      - soybean oil, sunflower oil, rapeseed oil, coconut oil, wasde, grdc, graincorp, grain elevator
      # Other crops
      - sugar, sugar beet, sugarbeet, sugarcane, sugar cane, cotton, coffee, arabica, robusta, cocoa, natural rubber
      - alfalfa, lucerne, chickpea, lentil, lupin, faba bean, field bean, cassava, seed potato, orchard, orange juice
    2:
      - fertilizer, pesticide, potash, urea, soil, =planting, =planter, harvester, plough, plantation, vineyard, cereal, rye, sunflower
      - potato, beet, cane, citrus, almond, peanut, tapioca, jute, sisal, hemp, =hops, olive oil, flour, bale, silo
      - aphid, locust, blight, mildew, nematode, pollinator, pollination, germination, germinate, seedling, gmo, genetically modified
    1:
      - seed, weed, pest, =planted, spraying, nitrogen, phosphate, compost, drainage, fruit, vegetable, bean, pea, pulses
      - tea, tobacco, rubber, banana, grape, tomato, onion, lettuce, berry, =oranges, avocado, malt, molasses
      - tonne, greenhouse, crushing, milling, ripening
  Livestock:
    3:
      # Keeping animals
      - livestock, livestock farming, livestock management, animal husbandry, dairy farming, dairy, dairyman, ranching, rancher
      - cattle, cattleman, heifer, =calves, calving, suckler, bullock, weaner, feedlot, feedyard, feeder cattle, cow-calf, bovine
      - sheep, ewe, lambing, merino, hogget, wool clip, woolgrower, pig, piglet, hog, swine, farrowing, pigmeat
      - poultry, broiler, pullet, laying hen, egg production, egg producer, hatchery, aquaculture, beekeeping, beekeeper
      - grazing, grazier, pasture, pastoralist, rangeland, silage, haylage, fodder crop, animal feed, feedstuff, stocking rate
      - stockman, stockyard, saleyard, auction mart, abattoir, slaughterhouse, meatpacker, meatpacking, deadweight price, liveweight, live export
      - beef, pork, milk production, milk price, milk yield, milk quota, =milking, milk powder, butterfat, red meat, sheepmeat
      - cattle station, sheep station, herd rebuild, store cattle, finished cattle, prime lamb, ram sale, bull sale, ear tag
      # Wool
      - wool market, wool price, wool auction, wool sale, wool industry, greasy wool, woolshed, shearing shed, wool classer
      - eastern market indicator, mohair
      # Diseases
      - foot-and-mouth, bird flu, avian influenza, avian flu, h5n1, swine fever, bluetongue, bovine tb, bovine tuberculosis
      - mastitis, brucellosis, scrapie, mad cow disease, lumpy skin disease, screwworm, flystrike, mulesing, badger cull
      - hpai, newcastle disease, schmallenberg, johne's disease, footrot, liver fluke, prrs, poultry cull, livestock worrying
    2:
      - cow, lamb, goat, herd, =sows, =steers, meat, veal, mutton, carcass, carcase, slaughter, milk, wool, hay, forage, fodder
      - holstein, aberdeen angus, wagyu, veterinary, veterinarian, animal health, animal welfare, free-range, grassland
    1:
      - chicken, hen, egg, flock, calf, butter, cheese, breeder, =breeding, feed, shearing, tallow, bacon, fleece, micron, cull

# Crops and animals also turn up in company news and in the kitchen.
against:
  2:
    - shareholder, acquisition, merger, takeover, buyout, dividend, common stock, stock exchange, net income, net profit
    - recipe, tablespoon, teaspoon, tbsp, tsp, oven, saucepan, calorie, chef, dessert, barista
  1:
    - subsidiary, stake, =shares, earnings, acquire, inc, corp, plc, ltd, restaurant, menu, diet, flavor, fashion
    # And in general science
    - fossil, archaeologist, neolithic, prehistoric, dinosaur, neuron, clinical trial, astronaut, evolutionary

# The words of these phrases count for nothing where they stand in them.
ignore:
  - server farm, wind farm, solar farm, troll farm, content farm, click farm, link farm, bot farm, render farm, mining farm
  - tank farm, data farm, farm team, farm system, state farm, yield farming, gold farming, animal farm
  - bull market, cash cow, sacred cow, holy cow, black sheep, guinea pig, pig iron, pig butchering, road hog, cattle class
  - herd immunity, herd mentality, herd instinct, =beefed, =beefing, =hogged, =hogging, =milked, cannon fodder, pork barrel
  - crop top, =cropped, crop image, crop photo, grain of salt, grain of truth, grain of sand, fine-grained, film grain
  - data harvesting, harvest data, organ harvesting, ballot harvesting, energy harvesting, tax-loss harvesting, credential harvesting
  - seed funding, seed round, seed capital, seed money, top seed, organic growth, organic search, organic traffic, organic chemistry
  - greenhouse gas, greenhouse effect, greenhouse emissions, news feed, social feed, rubber stamp, rubber bullet, tea party
  - blood sugar, sugar daddy, sugar tax, added sugar, coffee shop, coffee table, coffee break, cup of coffee, soy sauce, cotton candy
  - =corning, rice university, ranch dressing, ranch house, american soil, british soil, foreign soil, home soil, =sowing =doubt
  - alan shearer, goal drought, title drought, trophy drought, steel wool, mineral wool, cotton wool, fruit fly brain

points:
  terms:
    5: [agriculture, farming, livestock, cattle, harvesting, soil management]
    3: [crop production, rural economy, agronomy, precision farming, sustainable agriculture]
    2: [crop yields, livestock management, irrigation systems, pest control, fertilizer application]
  credible_source: 5
  recent: 3
  recent_days: 7
