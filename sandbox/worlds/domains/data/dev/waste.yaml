# Model-written domains for the dev split.
bin_collection:
  values:
    address: [14 Larch Close, 27 Foundry Row, 62 Heron Way, 35 Cobbler Lane, 81 Bracken Hill, 19 Maltings Walk]
    bin_serial: "BIN-######"
    round_code: "RND-?##"
    lorry_number: "RCV-###"
    replacement_ref: "SWP#####"
  tools:
    - takes: [address]
      gives: [bin_serial]
      as:
        get_household_bin: Get the serial number of the rubbish bin at an address.
        trash_cart_for_property: Tells which garbage cart has been issued to a home, by its tag.
        wheelieBinTagLookup: Returns the tag number of the rubbish bin issued to a household.
      not:
        get_household_waste_charge: Get the yearly charge for rubbish collection at an address.
        trash_day_for_property: Tells on which weekday the garbage bin of a home is emptied.
        nearestBottleBankLookup: Returns the glass recycling point that is closest to a household.
      asks: ["Which bin belongs to {address}?", "The bins on our street got mixed up. What's the serial of the one for {address}?"]
      answer: "The bin for {address} has the serial {bin_serial}."
    - takes: [address]
      gives: [round_code]
      as:
        sanitation_route_for_home: Identifies the garbage pickup route that serves a residence.
        get_collection_round: Find which bin collection round an address is on.
        refuseRouteByAddress: Enter a street address. You get the code of its garbage collection route.
      not:
        sanitation_fines_for_home: Totals the littering and garbage fines issued to an address.
        get_collection_point: Find where at the kerb a residence should leave its bin.
        recyclingShare: How green is this home? Gives the percentage of its rubbish that was recycled.
      asks: ["What collection round is {address} on?", "bin route for {address}"]
      answer: "{address} is on round {round_code}."
    - takes: [round_code]
      gives: [lorry_number]
      as:
        get_round_lorry: Get the bin lorry that works a collection round.
        garbage_truck_on_route: Shows the fleet number of the truck assigned to a trash route.
        refuseVehicleForRound: Which vehicle is assigned to this refuse collection round? Returns its fleet number.
      not:
        get_round_length: Get the distance that the bin lorry covers on a trash route.
        homes_served_count: Counts the households whose bins are emptied along one round.
        refuseTonnageForRound: How much trash did this collection route yield? Returns last week's tonnes.
      asks: ["Which lorry does round {round_code}?", "Tell me the truck that's assigned to {round_code}."]
      answer: "Round {round_code} is worked by lorry {lorry_number}."
    - takes: [bin_serial]
      gives: [replacement_ref]
      writes: true
      as:
        replace_damaged_bin: Order a replacement for a damaged rubbish bin.
        cartSwapRequest: Has a broken trash cart taken away and a new one delivered.
        order_new_wheelie_bin: Orders a new wheelie bin in exchange for a broken one.
      not:
        report_unemptied_bin: Report a rubbish cart that the crew failed to empty.
        cartWashRequest: Has a smelly trash bin rinsed out after the next collection.
        order_wheelie_bin_sticker: Orders a new house number sticker for a wheelie bin.
      asks: ["Bin {bin_serial} has split down the side, I need a new one.", "Replace {bin_serial}, please."]
      answer: "A replacement for {bin_serial} is ordered, reference {replacement_ref}."
  chains:
    - calls: [sanitation_route_for_home, get_round_lorry]
      ask: "Which lorry picks up the rubbish at {address}?"
      answer: "{address} is served by lorry {lorry_number}, on round {round_code}."
    - calls: [get_household_bin, replace_damaged_bin]
      ask: "Our bin at {address} is cracked and a wheel's come off. Can you get it replaced?"
      answer: "Bin {bin_serial} will be replaced. Your reference is {replacement_ref}."

water_supply:
  values:
    account_number: "WA-#######"
    meter_id: "WM######"
    usage_m3: 12..95
    supply_zone: "ZN-??##"
    hardness_mg_l: 40..380
    reading: 1000..9800
    reading_receipt: "RD-######"
  tools:
    - takes: [account_number]
      gives: [meter_id, supply_zone]
      as:
        get_water_meter_and_zone: Get the meter ID and supply zone of a water account.
        mains_connection_lookup: Shows which measuring device and which distribution district serve a mains customer.
        customerMeterDistrict: For a water customer, returns the meter serial. The supply district comes with it.
      not:
        get_water_tariff_and_cycle: Get the tariff and billing cycle of a water customer.
        mains_stopcock_lookup: Shows where a customer's stop valve is and which way it closes the supply.
        customerWaterArrears: For a water account, returns the unpaid balance. The late fee comes with it.
      asks: ["Which meter and supply zone does account {account_number} have?", "meter ID and zone for {account_number}"]
      answer: "Account {account_number} has meter {meter_id} and lies in zone {supply_zone}."
    - takes: [meter_id]
      gives: [usage_m3]
      as:
        quarterly_consumption_m3: Cubic metres drawn from the mains through one gauge in the past three months.
        get_water_usage: Get how much water a meter recorded last quarter.
        waterUsedLastQuarter: Volume of water that passed through a meter last quarter, in cubic metres.
      not:
        quarterly_pressure_average: Mean mains pressure at one water meter over the past three months.
        get_water_meter_battery: Get how much charge a smart water meter has left.
        waterMeterLastInspector: Engineer who checked the seal on a water gauge last quarter.
      asks: ["How much water went through {meter_id} last quarter?", "Last quarter's usage on meter {meter_id}, please."]
      answer: "Meter {meter_id} recorded {usage_m3} cubic metres last quarter."
    - takes: [supply_zone]
      gives: [hardness_mg_l]
      as:
        get_water_hardness: Get the hardness of the tap water in a supply zone.
        limescale_mineral_level: Reports how much scale-forming calcium carbonate a district's mains carry per litre.
        waterHardnessReport: Says how hard a district's drinking water is, in milligrams per litre.
      not:
        feeding_reservoir: Names the lake or borehole that a supply district draws from.
        fluoride_dosing: States how much fluoride is added to the drinking water of a zone.
        howOldAreMyMains: Says how old the water pipes under a district are, in years.
      asks: ["How hard is the water in {supply_zone}?", "Setting up a dishwasher and it wants the water hardness. We're in zone {supply_zone}."]
      answer: "The water in {supply_zone} has a hardness of {hardness_mg_l} mg per litre."
    - takes: [meter_id, reading]
      gives: [reading_receipt]
      writes: true
      as:
        submit_water_reading: Submit the current reading of a water meter.
        logDialFigure: Records the figure that a customer sees today on their mains gauge.
        meter_self_read: Saves a customer's own up-to-date water meter reading. Returns a receipt.
      not:
        dispute_billed_estimate: Contest an old estimate that appeared on a water bill as too high.
        setDialAlarm: Arranges a warning for the customer once their water gauge passes a figure.
        meter_prepay_litres: Buys a number of litres in advance on a prepaid water meter. Returns a receipt.
      asks: ["My meter {meter_id} says {reading}, can you put that in?", "Submit reading {reading} for {meter_id}."]
      answer: "I've recorded {reading} for meter {meter_id}. The receipt is {reading_receipt}."
  chains:
    - calls: [get_water_meter_and_zone, get_water_hardness]
      ask: "My kettle keeps furring up. How hard is the water for account {account_number}?"
      answer: "In your zone, {supply_zone}, the hardness is {hardness_mg_l} mg per litre."
    - calls: [get_water_meter_and_zone, submit_water_reading]
      ask: "Please record today's meter reading of {reading} for account {account_number}."
      answer: "The reading {reading} is recorded for meter {meter_id}, receipt {reading_receipt}."

sewage_works:
  values:
    works_name: [Otter Brook, Saltmarsh East, Kingfisher Reach, Dunlin Creek, Withy Meadow]
    outfall_id: "OF-####"
    sample_id: "EFF-######"
    suspended_solids: 11..85
    retest_order: "RT#####"
  tools:
    - takes: [works_name]
      gives: [outfall_id]
      as:
        get_works_outfall: Get the ID of the outfall through which a sewage works discharges.
        wwtp_release_point: Identifies the pipe where a wastewater plant lets treated effluent out.
        plantDischargeOutlet: Returns the outlet by which treated effluent leaves a sewage plant.
      not:
        get_works_manager: Get the name of the manager who runs a sewage plant.
        wwtp_sludge_buyer: Identifies the farm that takes treated sludge from a wastewater works.
        annualPermitFee: What a sewage works pays the environmental regulator each year.
      asks: ["Which outfall does {works_name} discharge through?", "outfall ID for the {works_name} works"]
      answer: "{works_name} discharges through outfall {outfall_id}."
    - takes: [outfall_id]
      gives: [sample_id]
      as:
        newest_discharge_specimen: Reference of the most recent specimen drawn at a wastewater outlet.
        get_latest_effluent_sample: Fetch the ID of a sewage outfall's latest effluent sample.
        lastOutfallSample: Which sample was drawn last at this wastewater outfall? Gives the lab reference.
      not:
        newest_discharge_complaint: Reference of the most recent odour complaint about a sewage outfall.
        get_effluent_sampling_interval: Fetch how often a wastewater outlet's effluent has to be sampled.
        outfallReceivingRiver: Which river does this wastewater outfall flow into? Gives the name.
      asks: ["What's the most recent sample from {outfall_id}?", "I need the lab reference of the last effluent sample taken at outfall {outfall_id}."]
      answer: "The latest sample from {outfall_id} is {sample_id}."
    - takes: [sample_id]
      gives: [suspended_solids]
      as:
        get_suspended_solids: Get the suspended solids measured in a sewage effluent sample.
        lab_tss_result: Milligrams of undissolved particles found per litre of a wastewater specimen.
        effluentSolidsResult: Returns the total suspended solids of a wastewater sample, in milligrams per litre.
      not:
        get_dissolved_oxygen: Get the dissolved oxygen measured in a wastewater sample.
        lab_ammonia_result: Milligrams of ammonia found per litre of a sewage effluent specimen.
        effluentSampleCollector: Returns the technician who filled the bottle for a wastewater sample.
      asks: ["What were the suspended solids in {sample_id}?", "Suspended solids result for sample {sample_id}, quick as you can."]
      answer: "Sample {sample_id} had {suspended_solids} mg of suspended solids per litre."
    - takes: [sample_id]
      gives: [retest_order]
      writes: true
      as:
        retest_effluent_sample: Order a sewage effluent sample to be tested again.
        labRepeatAnalysis: Asks the laboratory to rerun its analysis of a wastewater specimen.
        rerun_sample_tests: Queues a wastewater sample for a second analysis. Returns the order number.
      not:
        discard_bottle: Tells technicians to pour away a stored wastewater sample.
        labSignOffAnalysis: Marks the laboratory's analysis of a sewage specimen as approved and final.
        send_sample_tests: Sends the results for a wastewater sample to the regulator. Returns the filing number.
      asks: ["The figures for {sample_id} look off. Have the lab run it again.", "retest {sample_id}"]
      answer: "A retest of {sample_id} is ordered as {retest_order}."
  chains:
    - calls: [get_works_outfall, newest_discharge_specimen, get_suspended_solids]
      ask: "What were the suspended solids in the latest effluent sample from the {works_name} works?"
      answer: "The latest sample from {works_name}, {sample_id}, had {suspended_solids} mg per litre."
    - calls: [newest_discharge_specimen, retest_effluent_sample]
      ask: "Get the newest sample from outfall {outfall_id} retested."
      answer: "Sample {sample_id} will be retested under order {retest_order}."

skip_hire:
  values:
    hire_ref: "SK-#####"
    ticket_number: "WB######"
    net_weight_kg: 320..7800
    waste_type: [plasterboard, mixed rubble, green waste, scrap timber, topsoil, roofing felt]
    price_per_tonne: 28.00..190.00
    extra_days: 10..28
    extension_ref: "SKX-####"
    copy_ref: "CPY#####"
  tools:
    - takes: [hire_ref]
      gives: [ticket_number]
      as:
        get_skip_weighbridge_ticket: Get the number of the weighbridge ticket for a hired skip.
        dumpster_scale_slip: Finds the slip issued when a rented dumpster crossed the scales.
        weighTicketForHire: Returns which weighing ticket was issued for a skip rental.
      not:
        roadside_permit_number: Look up the council licence that lets a skip stand on the street.
        dumpster_delivery_driver: Finds the driver who dropped off a hired dumpster.
        depositForHire: Returns how large a deposit was taken for a skip rental.
      asks: ["What's the weighbridge ticket number for hire {hire_ref}?", "Accounts want the weigh ticket no. for skip {hire_ref}."]
      answer: "Hire {hire_ref} has weighbridge ticket {ticket_number}."
    - takes: [ticket_number]
      gives: [net_weight_kg, waste_type]
      as:
        scale_slip_load: Shows how heavy a dumpster's contents were and what material they consisted of.
        get_tipped_weight_and_type: Get the net weight and waste type on a skip's weighbridge ticket.
        skipLoadWeighed: Reads a weighbridge ticket. Returns the kilograms and kind of material tipped from the skip.
      not:
        scale_slip_operator: Shows who worked the weighbridge for a dumpster and which shift they were on.
        get_tipping_site_and_lane: Get the transfer station and entry lane on a skip's weighbridge ticket.
        skipLorryQueueTime: Reads a scale ticket. Returns the minutes that the skip lorry waited before tipping its waste.
      asks: ["What was in the load on ticket {ticket_number}, and what did it weigh?", "net weight and waste type, ticket {ticket_number}"]
      answer: "Ticket {ticket_number} shows {net_weight_kg} kg of {waste_type}."
    - takes: [waste_type]
      gives: [price_per_tonne]
      as:
        get_tipping_price: Get the price per tonne for tipping a type of skip waste.
        disposalGateFee: What it costs to dump each thousand kilos of a given material.
        waste_disposal_rate: Quotes the disposal charge per tonne of one waste material.
      not:
        get_tipping_fill_limit: Get how high a skip may be filled with a given material.
        disposalHazardClass: What hazard class a type of waste falls under at the dump.
        waste_recovery_rate: States the share of each tonne of one waste material that gets recycled.
      asks: ["What do you charge per tonne for {waste_type}?", "I've a load of {waste_type} to get rid of. Price per tonne?"]
      answer: "Tipping {waste_type} costs {price_per_tonne} per tonne."
    - takes: [hire_ref, extra_days]
      gives: [extension_ref]
      writes: true
      as:
        extend_skip_hire: Extend a skip hire by a number of days.
        keep_dumpster_longer: Lets the customer hold on to a rented dumpster for additional time.
        prolongSkipRental: Adds days to the end of a skip rental, so the customer keeps it longer.
      not:
        collect_early: Brings the pickup of a skip forward by some days.
        defer_dumpster_invoice: Gives the customer additional days to pay the bill for a hired dumpster.
        addSkipWarningLamps: Adds warning lamps to a rented skip for the stated number of nights.
      asks: ["We need the skip on {hire_ref} for another {extra_days} days.", "Extend {hire_ref} by {extra_days} days"]
      answer: "Hire {hire_ref} is extended by {extra_days} days, reference {extension_ref}."
    - takes: [ticket_number]
      gives: [copy_ref]
      writes: true
      as:
        email_weighbridge_ticket: Email the customer a copy of a skip's weighbridge ticket.
        resendScaleSlip: Sends a duplicate of a dumpster's scale slip to the client's inbox.
        skip_ticket_send_copy: Sends a skip's weighing ticket to the customer again by email.
      not:
        void_weighbridge_ticket: Strike out a skip's weighbridge ticket that was printed by mistake.
        markScaleSlipPaid: Notes that the customer has settled the charge on a dumpster's scale slip.
        skip_ticket_send_to_audit: Refers a skip's weighing ticket to the internal auditors for checking.
      asks: ["Can you email me ticket {ticket_number} again?", "Send the customer a copy of weighbridge ticket {ticket_number}."]
      answer: "A copy of {ticket_number} has been emailed, reference {copy_ref}."
  chains:
    - calls: [get_skip_weighbridge_ticket, scale_slip_load, get_tipping_price]
      ask: "What's the price per tonne for the kind of waste that was weighed from skip hire {hire_ref}?"
      answer: "The load was {waste_type}, which costs {price_per_tonne} per tonne."
    - calls: [get_skip_weighbridge_ticket, email_weighbridge_ticket]
      ask: "Email me a copy of the weighbridge ticket for my skip, hire {hire_ref}."
      answer: "I've emailed ticket {ticket_number}. The reference is {copy_ref}."
