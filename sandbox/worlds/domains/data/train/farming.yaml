# Model-written domains for the train split.

arable_crops:
  values:
    field_id: "FLD-###"
    seed_lot: "SL##-####"
    germination_pct: 78..99
    soil_sample: "SOIL-#####"
    soil_ph: 5.20..7.90
    fertiliser: [urea, ammonium nitrate, muriate of potash, triple superphosphate, poultry litter]
    rate_kg_ha: 40..320
    spread_record: "SPR-#####"
  tools:
    - takes: [field_id]
      gives: [seed_lot]
      as:
        get_sown_seed_lot: Get the seed lot that was sown in an arable field.
        drillingRecordBatch: Shows which consignment of grain a farmer planted on a parcel this year.
        sown_seed_batch: Looks up the lot of seed sown in a field. Covers this year's crop.
      not:
        get_drilling_depth: Get how deep the seed was placed in an arable field. Given in millimetres.
        drillingContractor: Shows which outside firm did the planting on a farmer's parcel.
        field_weed_survey: Looks up the weeds that were spotted among the current crop.
      asks:
        - "Which seed lot went into {field_id}?"
        - "what batch did we drill in {field_id}"
      answer: "Field {field_id} was sown with lot {seed_lot}."
    - takes: [seed_lot]
      gives: [germination_pct]
      as:
        grain_sprouting_test: Share of kernels from a consignment that sprouted under trial conditions.
        seedLotGermination: Get the tested germination rate of a crop seed lot.
        seed_germination_test: Reports what percentage of a seed lot germinated. Taken from its test certificate.
      not:
        grain_purity_test: Share of weed matter and chaff found in a consignment of seed.
        seedLotDressing: Get the fungicide coating applied to a crop seed lot.
        seed_sowing_rate: Recommends how many kilos of a lot to drill per hectare. Allows for winter losses.
      asks:
        - "How well does {seed_lot} germinate?"
        - "germination % on lot {seed_lot}"
      answer: "Lot {seed_lot} tested at {germination_pct}% germination."
    - takes: [soil_sample]
      gives: [field_id, soil_ph]
      as:
        soil_sample_result: Get the field that a soil sample was taken in, and its pH.
        agronomyCoreReport: Names the parcel behind a bag of earth sent for testing. Adds how acidic it proved.
        soil_sample_field_ph: Reports which field a soil sample came from and how acidic it is.
      not:
        soil_sample_invoice: Get the laboratory's charge for testing a field's soil, and who pays.
        earthwormSurveyCount: Gives the living creatures found in a core of arable ground. Adds their species.
        sample_clay_and_sand: Reports how heavy or light the texture of a field's soil is.
      asks:
        - "Which field is sample {soil_sample} from and what was the pH?"
        - "field + pH for {soil_sample}"
      answer: "Sample {soil_sample} is from {field_id}, with a pH of {soil_ph}."
    - takes: [field_id, fertiliser, rate_kg_ha]
      gives: [spread_record]
      writes: true
      as:
        log_fertiliser_spread: Log that a fertiliser was spread on a field at some rate.
        nutrientDiaryEntry: Writes a completed top-dressing, with product and kilos per hectare, into a parcel's farm records.
        record_fertiliser_application: Records a finished application of fertiliser to a field, with kilos per hectare.
      not:
        book_fertiliser_spreader: Hire a contractor to spread fertiliser on a field next week at some rate.
        nutrientCeilingSet: Fixes the most kilos per hectare of a product that a parcel may ever receive.
        delete_fertiliser_entry: Erases a mistaken application from a field's records, matched by product and rate.
      asks:
        - "We put {rate_kg_ha} kg/ha of {fertiliser} on {field_id} today. Record it."
        - "log {fertiliser}, {rate_kg_ha} kg per ha, {field_id}"
      answer: "I've recorded {fertiliser} at {rate_kg_ha} kg/ha on {field_id} as {spread_record}."
  chains:
    - calls: [get_sown_seed_lot, grain_sprouting_test]
      ask: "{field_id} has come up patchy. What was the germination rate of the seed we used there?"
      answer: "The seed was lot {seed_lot}, with {germination_pct}% germination."
    - calls: [soil_sample_result, log_fertiliser_spread]
      ask: "We spread {fertiliser} at {rate_kg_ha} kg/ha on the field where sample {soil_sample} was taken. Log it."
      answer: "That's recorded for {field_id} as {spread_record}."

dairy_herd:
  values:
    ear_tag: "EC######"
    milk_litres: 14.50..52.00
    group_id: "PEN-##"
    ration_kg: 18..58
    sire_code: "BULL-????"
    service_ref: "AI-#####"
    collar_no: "COL-#####"
  tools:
    - takes: [collar_no]
      gives: [ear_tag]
      as:
        cow_by_collar: Find the ear tag of the dairy cow wearing a collar.
        resolveNeckTransponder: Translates a herd sensor's number into the animal's official identity.
        collar_to_ear_tag: Tells which cow in the herd a neck collar is fitted to.
      not:
        wearable_battery_level: Find the charge left in a dairy cow's collar.
        neckTransponderFirmware: Shows the software version that a herd sensor is running.
        collar_rumination_time: Tells how long the wearer of a neck tag chewed the cud today.
      asks:
        - "Which cow has collar {collar_no}?"
        - "Got an alert from {collar_no}, whose is it?"
      answer: "Collar {collar_no} is on cow {ear_tag}."
    - takes: [ear_tag]
      gives: [milk_litres, group_id]
      as:
        parlour_animal_card: Shows an animal's litres over the past day, plus the pen she lives in.
        getCowYieldAndGroup: Get a dairy cow's daily milk yield and her herd group.
        cow_milk_and_pen: Returns how much milk a cow gave in the past day. Also names her pen.
      not:
        parlour_animal_pedigree: Shows an animal's mother and father, plus the herd she was born in.
        getCowFatAndProtein: Get the butterfat and protein content of a dairy cow's milk.
        cow_weight_and_condition: Returns how heavy a cow was at her last weighing. Also scores her body condition.
      asks:
        - "How much is {ear_tag} milking and what pen is she in?"
        - "yield and group for cow {ear_tag}"
      answer: "Cow {ear_tag} gave {milk_litres} litres and is in {group_id}."
    - takes: [group_id]
      gives: [ration_kg]
      as:
        herd_group_ration: Daily feed ration per cow for a dairy herd group.
        mixerWagonAllowance: Kilos of forage and concentrate that each animal in a pen gets every day.
        group_feed_ration: Daily kilos of feed for each cow in a herd group. Forage is included.
      not:
        cattle_headcount: Number of cows now kept in a dairy group. Calves are left out.
        penBeddingAllowance: Kilos of straw laid down for each animal in a pen every day.
        daily_feed_leftovers: Tells how much a pen of cows left uneaten in the trough.
      asks:
        - "What's the ration per head in {group_id}?"
        - "how many kg a day does each cow in {group_id} get fed"
      answer: "Each cow in {group_id} gets {ration_kg} kg a day."
    - takes: [ear_tag, sire_code]
      gives: [service_ref]
      writes: true
      as:
        record_cow_insemination: Record that a cow was inseminated with a bull's semen.
        breedingServiceLog: Enters a completed AI mating of a dairy animal to a chosen sire.
        log_cow_service: Logs an insemination just carried out on a dairy cow, naming the sire.
      not:
        register_heifer_parentage: Record that a cow is the daughter of a certain bull.
        breedingPairBlock: Forbids any mating of a dairy animal with a closely related sire.
        order_semen_for_cow: Buys straws from a sire for a dairy cow's next heat.
      asks:
        - "Served {ear_tag} to {sire_code} this morning, put it in the book."
        - "Record an insemination: cow {ear_tag}, bull {sire_code}."
      answer: "The service of {ear_tag} to {sire_code} is recorded as {service_ref}."
  chains:
    - calls: [cow_by_collar, parlour_animal_card, herd_group_ration]
      ask: "What daily ration is fed in the pen of the cow with collar {collar_no}?"
      answer: "Cow {ear_tag} is in {group_id}, where the ration is {ration_kg} kg a day."
    - calls: [cow_by_collar, record_cow_insemination]
      ask: "The cow wearing {collar_no} has just been inseminated with {sire_code}. Log that."
      answer: "I've logged it for cow {ear_tag} as {service_ref}."

laying_hens:
  values:
    house_no: "HSE-##"
    flock_id: "FLK####"
    eggs_today: 2400..15800
    age_weeks: 18..88
    light_hours: 10..17
    lighting_ref: "LP-####"
    dead_birds: 10..60
    loss_ref: "MORT-#####"
  tools:
    - takes: [house_no]
      gives: [flock_id]
      as:
        get_house_flock: Get the flock of hens now living in a poultry house.
        shedOccupants: Identifies which batch of layers is currently kept in a barn.
        flock_in_poultry_shed: Returns the ID of the flock that currently occupies a hen house.
      not:
        get_house_ammonia: Get the ammonia level in the air of a poultry house.
        shedPerchSpace: Works out how much roosting room a barn offers to layers.
        next_flock_for_shed: Returns the pullets that are due once a hen house has been emptied.
      asks:
        - "Which flock is in {house_no}?"
        - "flock id, shed {house_no}"
      answer: "House {house_no} holds flock {flock_id}."
    - takes: [flock_id]
      gives: [eggs_today]
      as:
        layer_output_tally: Today's production from a batch of birds, as counted on the collection belt.
        count_flock_eggs: Count the eggs that a flock of hens laid today.
        flockEggTally: Today's total of eggs collected from a flock.
      not:
        layer_intake_tally: Today's consumption of mash by a batch of birds, as weighed at the hopper.
        grade_flock_shells: Rate the shell strength of the eggs that a flock laid today.
        flockEggWeight: Average grams per egg collected from a group of hens.
      asks:
        - "How many eggs from {flock_id} today?"
        - "today's lay for {flock_id}"
      answer: "Flock {flock_id} laid {eggs_today} eggs today."
    - takes: [flock_id]
      gives: [age_weeks]
      as:
        hen_flock_age: Age of a flock of hens, in weeks.
        weeksSinceHatch: Tells how old the birds in a layer batch are.
        get_flock_age_weeks: Returns how many weeks old a laying flock is. Counted from hatching.
      not:
        poultry_breed: Strain or hybrid of the hens in a flock.
        weeksUntilDepletion: Tells how long a layer batch will stay before it is sold off.
        get_flock_hatchery: Returns the firm that hatched a laying flock. Taken from the delivery note.
      asks:
        - "How old is flock {flock_id}?"
        - "{flock_id} age in weeks?"
      answer: "Flock {flock_id} is {age_weeks} weeks old."
    - takes: [house_no, light_hours]
      gives: [lighting_ref]
      writes: true
      as:
        set_henhouse_light_hours: Set the daily hours of light in a hen house.
        adjustPhotoperiod: Reprograms how long the lamps burn each day in a layer barn.
        henhouse_day_length: Changes the daily hours of light in a hen house. Takes effect at dawn.
      not:
        set_ventilation_runtime: Set how long the fans run daily in a hen house.
        adjustPopholeTimer: Reprograms how long the doors to the range stay open in a layer barn.
        poultry_lamp_outage: Reports that the lights in a shed failed for some hours.
      asks:
        - "Give {house_no} {light_hours} hours of light a day."
        - "lights in {house_no} to {light_hours}h please"
      answer: "{house_no} now gets {light_hours} hours of light, programme {lighting_ref}."
    - takes: [flock_id, dead_birds]
      gives: [loss_ref]
      writes: true
      as:
        report_flock_mortality: Report the number of hens found dead in a flock.
        layerLossEntry: Books birds that have died against a poultry batch's register.
        log_flock_mortality: Enters the number of hens in a flock that have died.
      not:
        report_flock_escapes: Report the number of hens that got outside the fence.
        layerSaleEntry: Books birds sold alive against a poultry batch's register.
        log_flock_weighing: Enters how many hens from a flock were put on the scales.
      asks:
        - "Found {dead_birds} dead in {flock_id} this morning."
        - "Enter {dead_birds} deaths for flock {flock_id}."
      answer: "I've entered {dead_birds} deaths for {flock_id}, record {loss_ref}."
  chains:
    - calls: [get_house_flock, layer_output_tally]
      ask: "How many eggs came out of house {house_no} today?"
      answer: "Flock {flock_id} in {house_no} laid {eggs_today} eggs."
    - calls: [get_house_flock, report_flock_mortality]
      ask: "We lost {dead_birds} birds in {house_no} overnight, please record it against the flock."
      answer: "That's recorded for flock {flock_id} as {loss_ref}."

timber_forestry:
  values:
    log_tag: "LOG-######"
    stand_id: "CPT-###?"
    standing_m3: 240..9800
    species: [Sitka spruce, Douglas fir, Scots pine, European larch, sessile oak]
    price_per_m3: 38.00..190.00
    thinning_pct: 15..40
    work_order: "THN-####"
  tools:
    - takes: [log_tag]
      gives: [stand_id]
      as:
        trace_log_to_stand: Trace a tagged log back to the forest stand it was cut from.
        timberOriginCompartment: Names the woodland block where a piece of roundwood grew.
        log_origin_stand: Given a log's tag, returns the forest stand where it was felled.
      not:
        sawmill_buyer_of_log: Follows tagged roundwood onward to the mill that bought it. Resales are ignored.
        timberPieceDiameter: Gives the thickness of a piece of roundwood at its narrow end.
        log_felling_operator: Given a tag, returns the forest worker who cut the tree down.
      asks:
        - "Which stand did log {log_tag} come from?"
        - "origin compartment for {log_tag}"
      answer: "Log {log_tag} came from stand {stand_id}."
    - takes: [stand_id]
      gives: [species, standing_m3]
      as:
        forest_stand_inventory: Main tree species and standing volume of a forest stand.
        cruiseSummary: Says what kind of timber dominates a woodland block. Adds its cubic metres of growing stock.
        stand_timber_inventory: Reports the main species in a forest stand. Adds its volume in cubic metres.
      not:
        forest_pest_survey: Insects and fungi attacking the trees of a stand. Worst come first.
        windthrowSummary: Says how likely a woodland block is to blow down. Adds the reasons for that risk.
        stand_soil_and_slope: Reports the dominant soil under a forest stand and how steep it is.
      asks:
        - "What's growing in {stand_id}, and how much volume?"
        - "species and m3 for stand {stand_id}"
      answer: "Stand {stand_id} is mainly {species}, with {standing_m3} m³ standing."
    - takes: [species]
      gives: [price_per_m3]
      as:
        roundwood_market_rate: What mills currently pay per cubic metre for one kind of tree.
        getTimberPrice: Get today's sawlog price for a timber species.
        timber_market_price: Current price per cubic metre of a species' sawlogs.
      not:
        roundwood_green_density: What a freshly cut cubic metre of one kind of tree weighs.
        getSaplingPrice: Get today's nursery price for young plants of a timber species.
        timber_growth_rate: Typical yearly increase in volume for a species in managed forest.
      asks:
        - "What's {species} fetching per cube?"
        - "current sawlog price of {species}"
      answer: "{species} sells for {price_per_m3} per cubic metre."
    - takes: [stand_id, thinning_pct]
      gives: [work_order]
      writes: true
      as:
        order_stand_thinning: Order a percentage of the trees in a forest stand to be thinned out.
        scheduleSelectiveCut: Commissions a crew to fell a share of stems, giving a woodland block more room.
        thinning_work_order: Creates a job to remove a given share of a forest stand's trees.
      not:
        order_high_pruning: Have the lower branches trimmed on a percentage of a stand's trees.
        scheduleGapReplanting: Commissions a crew to replace a share of failed seedlings in a woodland block.
        stand_retention_pledge: Protects a given share of a forest stand's trees from ever being felled.
      asks:
        - "Thin {stand_id} by {thinning_pct}%."
        - "Get a crew to take out {thinning_pct} percent of the stems in {stand_id}."
      answer: "A {thinning_pct}% thinning of {stand_id} is ordered as {work_order}."
  chains:
    - calls: [forest_stand_inventory, roundwood_market_rate]
      ask: "What's the going price for the main species in stand {stand_id}?"
      answer: "The stand is mainly {species}, which sells for {price_per_m3} per cubic metre."
    - calls: [trace_log_to_stand, order_stand_thinning]
      ask: "Order a {thinning_pct}% thinning of the stand that log {log_tag} came from."
      answer: "Stand {stand_id} will be thinned under work order {work_order}."

kitchen_garden:
  values:
    bed_label: "BED##?"
    vegetable: [runner beans, beetroot, courgettes, parsnips, sweetcorn, kale]
    companion: [nasturtium, borage, marigold, summer savory, dill]
    days_to_harvest: 45..160
    packets: 10..30
    seed_order: "SEED-#####"
  tools:
    - takes: [bed_label]
      gives: [vegetable]
      as:
        whats_in_garden_bed: Tells which vegetable is growing in a garden bed.
        plotCurrentCrop: Reads the allotment planner to see what has been sown in one patch.
        garden_bed_crop: Get the crop currently planted in a vegetable bed.
      not:
        garden_bed_sunlight: Tells how many hours of sun a vegetable bed receives.
        plotSoilAcidity: Reads the allotment planner to see the pH of one patch.
        whats_next_for_bed: Suggests a crop to follow the present one in next year's garden.
      asks:
        - "What did I plant in {bed_label}?"
        - "remind me what's growing in {bed_label}"
      answer: "Bed {bed_label} has {vegetable}."
    - takes: [vegetable]
      gives: [companion]
      as:
        suggest_companion_plant: Suggest a companion plant to grow beside a vegetable.
        goodNeighbourFor: Recommends a herb or flower that helps a garden crop thrive alongside it.
        veg_companion_lookup: Finds a helpful plant to grow alongside a garden vegetable.
      not:
        suggest_plant_feed: Suggest a liquid feed to give a growing vegetable.
        badNeighbourFor: Warns of a herb or flower that stunts a garden crop.
        veg_family_lookup: Finds the botanical family that a garden plant belongs to.
      asks:
        - "What grows well next to {vegetable}?"
        - "companion for {vegetable}?"
      answer: "Try {companion} next to your {vegetable}."
    - takes: [vegetable]
      gives: [days_to_harvest]
      as:
        crop_maturity_period: How long a garden crop takes from sowing until it can be picked.
        getDaysToHarvest: Get the number of days a vegetable needs to be ready to eat.
        veg_days_to_maturity: Days between sowing a garden vegetable and its first harvest. Assumes an average summer.
      not:
        crop_keeping_period: How long a garden crop stays good after it has been picked.
        getDaysToSprout: Get the number of days before a vegetable's seedlings appear.
        veg_harvest_method: Explains how to cut or lift a garden vegetable. Assumes only hand tools.
      asks:
        - "How long from sowing until I can pick {vegetable}?"
        - "days to harvest for {vegetable}"
      answer: "Allow about {days_to_harvest} days for {vegetable}."
    - takes: [vegetable, packets]
      gives: [seed_order]
      writes: true
      as:
        buy_vegetable_seeds: Buy packets of seed for a vegetable.
        allotmentShopPurchase: Places an order for sachets of a crop to sow.
        order_seed_packets: Orders a number of packets of vegetable seed from the garden shop.
      not:
        swap_vegetable_seeds: Offer spare packets of seed to other gardeners.
        allotmentShopReturn: Sends unopened sachets of a crop back for a refund.
        log_seed_packets_sown: Notes that a number of packets of a vegetable have gone into the ground.
      asks:
        - "Order {packets} packets of {vegetable} seed."
        - "I need seed for {vegetable}, {packets} packs"
      answer: "I've ordered {packets} packets for {vegetable}; the order is {seed_order}."
  chains:
    - calls: [whats_in_garden_bed, suggest_companion_plant]
      ask: "What would be a good companion for whatever's in {bed_label}?"
      answer: "You have {vegetable} there, so try {companion}."
    - calls: [whats_in_garden_bed, buy_vegetable_seeds]
      ask: "Buy {packets} more seed packets of what I'm growing in {bed_label}."
      answer: "I've ordered {packets} packets for {vegetable}, order {seed_order}."

apiary:
  values:
    hive_id: "HV-###"
    queen_id: "QN##-###"
    breeder: [Heather Ridge, Linden Hollow, Clover Bank, Old Orchard, Sainfoin Farm]
    mite_count: 10..140
    queen_count: 10..40
    queen_order: "QO-#####"
  tools:
    - takes: [hive_id]
      gives: [queen_id]
      as:
        get_hive_queen: Get the queen bee that heads a hive.
        colonyMotherRecord: Identifies the egg-laying female currently reigning in a bee colony.
        queen_of_colony: Returns the ID of the queen currently in a bee hive.
      not:
        get_hive_temper: Get how calm or defensive the bees of a hive are.
        colonySwarmRecord: Lists the occasions on which a bee colony has split and flown off.
        queen_cell_count: Returns how many royal cells were seen at a hive's last inspection.
      asks:
        - "Which queen is in {hive_id}?"
        - "queen id for hive {hive_id}"
      answer: "Hive {hive_id} is headed by queen {queen_id}."
    - takes: [queen_id]
      gives: [breeder]
      as:
        queen_bee_breeder: Name the breeder who reared a queen bee.
        matriarchSupplier: Shows which apiary raised and sold a colony's laying female.
        whoRearedQueen: Looks up the apiary that bred a queen bee. Taken from the purchase record.
      not:
        queen_bee_marking: Name the colour of the dot painted on a queen bee.
        matriarchLayingRate: Shows how many eggs a colony's laying female produces daily.
        whoInspectedQueen: Looks up the keeper who last sighted a queen. Taken from the apiary diary.
      asks:
        - "Who bred queen {queen_id}?"
        - "Which breeder did we get {queen_id} from?"
      answer: "Queen {queen_id} came from {breeder}."
    - takes: [hive_id]
      gives: [mite_count]
      as:
        varroa_drop_reading: Parasites found on the board under a bee colony at the last check.
        count_hive_mites: Get the latest mite count for a beehive.
        hiveVarroaCount: Latest number of varroa mites counted in a bee colony.
      not:
        colony_scale_reading: Kilograms shown on the scale under a bee colony at the last check.
        count_hive_frames: Get the latest number of honey frames in a beehive.
        varroaTreatmentHistory: Remedies used so far against mites in a hive.
      asks:
        - "How many mites did {hive_id} have at the last check?"
        - "varroa count {hive_id}"
      answer: "The last count for {hive_id} was {mite_count} mites."
    - takes: [breeder, queen_count]
      gives: [queen_order]
      writes: true
      as:
        order_queen_bees: Order a number of queen bees from a breeder.
        purchaseMatedStock: Buys new laying females for colonies from a chosen apiary supplier.
        purchase_queen_bees: Buys a number of mated queens from a bee breeder. They arrive by post.
      not:
        order_queen_cages: Buy a number of empty travel boxes from a bee breeder.
        claimTransitLosses: Seeks a refund from an apiary supplier for females that arrived dead.
        lend_drone_colonies: Loans a number of hives to a queen breeder. They return after mating season.
      asks:
        - "Order {queen_count} queens from {breeder}."
        - "I want {queen_count} mated queens, get them from {breeder}"
      answer: "I've ordered {queen_count} queens from {breeder}, order {queen_order}."
  chains:
    - calls: [get_hive_queen, queen_bee_breeder]
      ask: "Who bred the queen in hive {hive_id}?"
      answer: "Queen {queen_id} was bred by {breeder}."
    - calls: [get_hive_queen, queen_bee_breeder, order_queen_bees]
      ask: "{hive_id} is my best colony. Order {queen_count} queens from whoever bred its queen."
      answer: "I've ordered {queen_count} queens from {breeder}; the order is {queen_order}."

fruit_orchard:
  values:
    bin_ticket: "BIN######"
    block_id: "BLK-?#"
    picker_id: "PK-####"
    brix: 10.20..17.80
    bins_picked: 12..240
    crew_size: 10..36
    harvest_job: "HJ-####"
  tools:
    - takes: [bin_ticket]
      gives: [block_id, picker_id]
      as:
        trace_fruit_bin: Trace a bin of fruit to its orchard block and picker.
        appleCrateProvenance: Shows which planting a harvest container was filled in, and by which worker.
        bin_block_and_picker: Returns the orchard block a fruit bin came from. Also gives the worker who filled it.
      not:
        weigh_fruit_bin: Get the gross and net weight of a bin from the orchard.
        appleCrateBruising: Shows what share of a harvest container was damaged, and how badly.
        bin_buyer_and_price: Returns the customer that a fruit bin was sold to. Also gives what they paid.
      asks:
        - "Who picked {bin_ticket}, and in which block?"
        - "block and picker for bin {bin_ticket}"
      answer: "Bin {bin_ticket} was filled in {block_id} by {picker_id}."
    - takes: [block_id]
      gives: [brix]
      as:
        apple_sweetness_sample: Latest refractometer result for the crop on one planting.
        get_block_brix: Get the sugar level of the fruit in an orchard block.
        orchardSugarSample: Latest Brix measured on fruit from a block of the orchard.
      not:
        apple_firmness_sample: Latest pressure test result for the crop on one planting.
        get_block_rootstock: Get what the fruit trees in an orchard block are grafted on.
        orchardLeafSample: Latest nutrient levels measured in foliage from a block.
      asks:
        - "What Brix is {block_id} at?"
        - "How sweet is the fruit in block {block_id} now?"
      answer: "Fruit in {block_id} is at {brix} Brix."
    - takes: [picker_id]
      gives: [bins_picked]
      as:
        picker_season_bins: Total bins of fruit a picker has filled this season.
        harvestWorkerOutput: Counts the apple crates credited to one labourer so far this year.
        count_picker_bins: Number of bins that an orchard worker has picked so far this season.
      not:
        seasonal_timesheet: Total time a fruit picker has worked this season. Breaks are deducted.
        harvestWorkerPieceRate: Gives the pay that one labourer earns for each apple crate.
        count_picker_absences: Number of shifts that an orchard worker has missed so far.
      asks:
        - "How many bins has {picker_id} done this season?"
        - "season tally for picker {picker_id}"
      answer: "Picker {picker_id} has filled {bins_picked} bins this season."
    - takes: [block_id, crew_size]
      gives: [harvest_job]
      writes: true
      as:
        schedule_block_picking: Schedule a crew of some size to pick an orchard block.
        dispatchHarvestGang: Books a number of labourers to bring in the apples from one planting.
        book_picking_crew: Assigns a number of workers to harvest the fruit in an orchard block.
      not:
        hang_hail_nets: Schedule a crew to cover an orchard block against storms.
        dispatchPruningGang: Books a number of labourers to cut back the apple trees on one planting.
        pay_picking_crew: Issues wages to the workers who have finished an orchard block.
      asks:
        - "Send {crew_size} pickers to {block_id}."
        - "{block_id} is ripe, book a crew of {crew_size} to harvest it"
      answer: "A crew of {crew_size} will pick {block_id}, job {harvest_job}."
  chains:
    - calls: [trace_fruit_bin, picker_season_bins]
      ask: "How many bins has the person who filled {bin_ticket} picked this season?"
      answer: "Picker {picker_id} has filled {bins_picked} bins."
    - calls: [trace_fruit_bin, schedule_block_picking]
      ask: "The fruit in {bin_ticket} is perfect. Get {crew_size} people picking the block it came from."
      answer: "I've booked {crew_size} pickers for {block_id}, job {harvest_job}."
