# Model-written domains for the train split.
parcel_courier:
  values:
    tracking_no: "PK#########"
    round_id: "RND-###?"
    courier_name: [Jonas Pellam, Amara Quill, Viktor Hensby, Suki Darrow, Leon Matheny]
    card_no: "MC-#####"
    safe_place: [garden shed, front porch, side gate, bike store, meter cupboard]
    instruction_id: "DI-######"
  tools:
    - takes: [tracking_no]
      gives: [round_id]
      as:
        get_parcel_round: Get the delivery round that a parcel has been put on.
        vanRunForPackage: Tells which of today's courier tours carries a package.
        parcel_delivery_round: Find the courier round on which a parcel goes out today.
      not:
        get_parcel_sender: Get the shop or person that dispatched a parcel.
        attemptsForPackage: Tells how often a courier has tried the door with a package.
        delivery_service_level: Find whether a parcel goes by express or economy.
      asks: ["Which round is {tracking_no} on?", "delivery round for parcel {tracking_no}"]
      answer: "Parcel {tracking_no} is on round {round_id}."
    - takes: [round_id]
      gives: [courier_name]
      as:
        who_drives_tour: Names the person at the wheel of a van dropping off packages.
        get_round_courier: Get the courier working a parcel delivery round.
        roundCourierName: Name of the courier who drives a delivery round. Reflects today's rota.
      not:
        who_loaded_van: Names the depot hand who stacked the packages for a tour.
        get_round_stops: Get the number of stops on a parcel delivery round.
        courierShiftEnd: Hour at which a driver is due to finish. Reflects today's rota.
      asks: ["Who's driving {round_id}?", "Tell me the courier on round {round_id}."]
      answer: "{courier_name} is driving {round_id}."
    - takes: [card_no]
      gives: [tracking_no]
      as:
        parcel_from_missed_card: Get the tracking number of the parcel on a missed delivery card.
        doorSlipToPackage: Says which package a courier's sorry-we-missed-you note is about.
        missed_card_tracking: Find the parcel's tracking number from the card a courier left.
      not:
        hour_from_missed_card: Get the time at which the courier wrote a missed delivery card.
        doorSlipIdNeeded: Says what proof of identity to bring with a courier's note.
        collection_days_left: Find how long the depot keeps a parcel after leaving a card.
      asks: ["Found card {card_no} on the mat. What's the tracking number?", "which parcel is missed delivery card {card_no} for"]
      answer: "Card {card_no} is for parcel {tracking_no}."
    - takes: [tracking_no, safe_place]
      gives: [instruction_id]
      writes: true
      as:
        set_parcel_safe_place: Tell the courier where to leave a parcel if nobody is in.
        authoriseUnattendedDrop: Lets the driver put a package in a chosen spot without a signature.
        delivery_safe_place: Choose a spot where the courier may leave a parcel.
      not:
        ban_parcel_drop_spot: Tell the courier never to use a certain spot for a parcel.
        reportDoorstepTheft: Logs that a package was stolen from where the driver put it.
        return_pickup_book: Have an unwanted item fetched from a spot outside the house.
      asks: ["I'm out all day, leave {tracking_no} at the {safe_place}.", "safe place for {tracking_no}: {safe_place}"]
      answer: "{tracking_no} will be left at the {safe_place}, instruction {instruction_id}."
  chains:
    - calls: [get_parcel_round, who_drives_tour]
      ask: "Who is bringing my parcel {tracking_no}?"
      answer: "{courier_name} has it on round {round_id}."
    - calls: [parcel_from_missed_card, set_parcel_safe_place]
      ask: "I got a missed delivery card, {card_no}. Next time just leave it at the {safe_place}."
      answer: "Parcel {tracking_no} will go to the {safe_place} ({instruction_id})."

warehouse_bins:
  values:
    stock_code: "SK-?####"
    bin_id: "?##-##"
    bin_units: 14..860
    max_load_kg: 150..1400
    counted: 10..900
    count_ref: "CC######"
    block_ref: "BLK-####"
  tools:
    - takes: [stock_code]
      gives: [bin_id]
      as:
        find_pick_bin: Find the warehouse bin from which an item is picked.
        storageSlotOf: Says in which rack position an article is kept.
        wms_item_bin: Returns the bin where an item is stored in the warehouse.
      not:
        find_carton_size: Find the box in which a warehouse item is packed.
        storageClimateOf: Says at what temperature an article must be kept.
        wms_pick_frequency: Returns how often an item is taken from the racks.
      asks: ["Which bin is {stock_code} in?", "bin for {stock_code}"]
      answer: "{stock_code} is in bin {bin_id}."
    - takes: [bin_id]
      gives: [bin_units]
      as:
        slot_on_hand: How many pieces the records show in one rack position.
        get_bin_quantity: Get the quantity of stock in a warehouse bin.
        binStockQuantity: Units of stock now in a bin. Comes from the warehouse system.
      not:
        slot_last_audited: How long ago one rack position was checked by hand.
        get_bin_barcode: Get the label printed on a warehouse bin.
        inboundPutawayQueue: Units due to be shelved in a bin. They have not arrived yet.
      asks: ["How many units should be in {bin_id}?", "qty in bin {bin_id}"]
      answer: "Bin {bin_id} holds {bin_units} units."
    - takes: [bin_id]
      gives: [max_load_kg]
      as:
        bin_weight_limit: The maximum weight that a warehouse bin may carry.
        rackSafeLoad: Tells how many kilos a storage position is rated for.
        get_bin_max_weight: Get the maximum load of a warehouse bin in kilos.
      not:
        bin_height_limit: The tallest pallet that fits into a warehouse bin.
        rackForkliftType: Tells which truck is needed to reach a storage position.
        get_present_load: Get what the goods now on a shelf weigh.
      asks: ["What's the most weight {bin_id} can take?", "Load limit of {bin_id}, please."]
      answer: "{bin_id} is rated for {max_load_kg} kg."
    - takes: [bin_id, counted]
      gives: [count_ref]
      writes: true
      as:
        record_cycle_count: Record the quantity counted in a warehouse bin.
        submitStocktake: Enters how many pieces were physically found in a rack position.
        bin_count_record: Save the result of counting the stock in a bin.
      not:
        record_bin_damage: Write off a quantity of broken goods in a warehouse bin.
        submitRefillLevel: Enters at how few pieces a rack position gets topped up.
        stock_reserve_units: Set aside some of a bin's contents for an order.
      asks: ["Just counted {counted} in {bin_id}.", "Enter a stock count of {counted} for bin {bin_id}."]
      answer: "The count of {counted} for {bin_id} is saved as {count_ref}."
    - takes: [bin_id]
      gives: [block_ref]
      writes: true
      as:
        quarantine_slot: Takes a rack position out of use. Pickers are sent elsewhere.
        block_warehouse_bin: Block a warehouse bin so that nothing is picked from it.
        wmsBlockBin: Stop all picking from a bin until it is released.
      not:
        relabel_slot: Prints a fresh sticker for a rack position. Picking carries on.
        unblock_warehouse_bin: Release a warehouse bin so that it can be used again.
        wmsRequestSweep: Send a cleaner to dust a shelf at the end of the shift.
      asks: ["Something's leaking in {bin_id}, block it.", "no more picks from {bin_id} please"]
      answer: "Bin {bin_id} is blocked under {block_ref}."
  chains:
    - calls: [find_pick_bin, slot_on_hand]
      ask: "How many units are in the pick bin of {stock_code}?"
      answer: "Bin {bin_id} has {bin_units} units."
    - calls: [find_pick_bin, quarantine_slot]
      ask: "{stock_code} has been recalled. Block the bin it's stored in."
      answer: "I blocked {bin_id}, reference {block_ref}."

road_freight:
  values:
    purchase_order: "PO-######"
    load_no: "LD-######"
    haulier_id: "HL###?"
    freight_rate: 340.00..5200.00
    on_time_pct: 61..99
    pallets: 2..33
    amendment_ref: "AMD-#####"
  tools:
    - takes: [load_no]
      gives: [haulier_id, freight_rate]
      as:
        get_load_carrier_rate: Get the carrier booked for a freight load and the agreed rate.
        haulageAward: Shows which trucking firm won a consignment, and for what price.
        load_carrier_and_price: Returns the trucking firm on a load. Includes the agreed price.
      not:
        get_load_commodity: Get the goods in a freight load and their hazard class.
        haulagePaperwork: Shows which documents a trucker must carry with a consignment.
        trailer_type_needed: Returns the kind of vehicle a load calls for. Includes any cooling.
      asks: ["Who's hauling {load_no} and what are we paying?", "carrier and rate on {load_no}"]
      answer: "{haulier_id} carries {load_no} for {freight_rate}."
    - takes: [haulier_id]
      gives: [on_time_pct]
      as:
        trucker_punctuality: How reliably a haulage firm turns up when promised.
        get_carrier_on_time: Get the percentage of loads a freight carrier delivered on time.
        carrierOnTimeShare: Share of a haulage firm's deliveries that were on time.
      not:
        trucker_fleet_size: How many lorries a haulage firm has on the road.
        get_carrier_damage_rate: Get the percentage of loads a freight carrier delivered broken.
        tenderAcceptShare: Share of the jobs offered that a carrier took on.
      asks: ["How often is {haulier_id} on time?", "on-time % for haulier {haulier_id}"]
      answer: "{haulier_id} is on time for {on_time_pct}% of loads."
    - takes: [purchase_order]
      gives: [load_no]
      as:
        load_for_purchase_order: Find the freight load that carries a purchase order.
        whichTruckload: Identifies the road consignment in which a buyer's goods travel.
        po_freight_load: Look up on which load the goods of a purchase order travel.
      not:
        terms_for_purchase_order: Find which party bears the freight on a purchase order.
        whichConsignee: Identifies the firm that is to receive a buyer's goods.
        po_packing_rules: Look up how the goods must be wrapped for the road.
      asks: ["Which load is {purchase_order} travelling on?", "load number for PO {purchase_order}"]
      answer: "{purchase_order} is on load {load_no}."
    - takes: [load_no, pallets]
      gives: [amendment_ref]
      writes: true
      as:
        update_load_pallets: Change the number of pallets booked on a freight load.
        amendSkidCount: Corrects how many skids the trucker is to carry in a consignment.
        freight_set_pallets: Set a new pallet count for a booked load.
      not:
        report_crushed_pallets: Note the number of pallets that arrived damaged on a freight load.
        orderEmptySkids: Has spare wooden bases sent to the shipper of a consignment.
        freight_bill_waiting: Charge for the hours that a driver waited with a load.
      asks: ["{load_no} will be {pallets} pallets after all.", "Change the pallet count on {load_no} to {pallets}."]
      answer: "{load_no} is now booked for {pallets} pallets, amendment {amendment_ref}."
  chains:
    - calls: [load_for_purchase_order, get_load_carrier_rate, trucker_punctuality]
      ask: "What's the on-time record of the haulier that is moving {purchase_order}?"
      answer: "{haulier_id}, which has load {load_no}, is on time {on_time_pct}% of the time."
    - calls: [load_for_purchase_order, update_load_pallets]
      ask: "Make the load for {purchase_order} {pallets} pallets."
      answer: "Load {load_no} is amended under {amendment_ref}."

customs_clearance:
  values:
    waybill_no: "###-########"
    entry_no: "CE-??#####"
    duty_amount: 42.00..9800.00
    tariff_code: "####.##.##"
    duty_receipt: "DTY######"
  tools:
    - takes: [waybill_no]
      gives: [entry_no]
      as:
        find_customs_entry: Find the customs entry filed for an air waybill.
        importDeclarationRef: Gives the number under which incoming cargo was declared at the border.
        customs_entry_for_waybill: Returns the number of the import entry that covers a waybill.
      not:
        find_customs_broker: Find the agent hired to clear an air waybill.
        importPieceCount: Gives the number of boxes in a lot of incoming cargo.
        storage_fee_for_waybill: Returns what the bonded shed charges for keeping a shipment.
      asks: ["What's the customs entry for waybill {waybill_no}?", "entry no for AWB {waybill_no}"]
      answer: "Waybill {waybill_no} was declared as {entry_no}."
    - takes: [entry_no]
      gives: [duty_amount]
      as:
        border_levy_payable: What the importer must pay the authorities to get cargo released.
        get_customs_duty: Get the duty assessed on a customs entry.
        entryDutyAmount: Amount of import duty payable on an entry. Assessed by customs.
      not:
        border_inspection_lane: What kind of check the authorities chose for imported cargo.
        get_customs_value: Get the declared worth of the goods on a customs entry.
        dutyPaymentDeadline: Last day for settling an import charge. Set by customs.
      asks: ["How much duty is there on {entry_no}?", "duty owed {entry_no}"]
      answer: "The duty on {entry_no} is {duty_amount}."
    - takes: [entry_no]
      gives: [tariff_code]
      as:
        get_entry_tariff_code: Get the tariff code declared on a customs entry.
        commodityClassification: Shows under which harmonised heading imported goods were classed.
        customs_tariff_code: The commodity code under which an entry's goods were declared.
      not:
        get_entry_office_code: Get the code of the customs post handling an entry.
        commodityLicences: Shows which permits were presented for imported goods.
        tariff_quota_left: The tonnage of such goods that may still enter duty-free.
      asks: ["Which tariff code did we use on {entry_no}?", "HS code on entry {entry_no}?"]
      answer: "{entry_no} was declared under {tariff_code}."
    - takes: [entry_no]
      gives: [duty_receipt]
      writes: true
      as:
        pay_customs_duty: Pay the duty on a customs entry.
        settleImportLevy: Remits what the border authority charges on a declaration. Uses the firm's account.
        entry_pay_duty: Settle the import duty that is due on an entry.
      not:
        appeal_customs_duty: Challenge the duty assessed on a customs entry.
        voidImportFiling: Annuls a declaration lodged with the border authority. Nothing is charged.
        entry_request_exam: Ask officers to inspect the goods sooner than planned.
      asks: ["Go ahead and pay the duty on {entry_no}.", "settle customs charges for {entry_no}"]
      answer: "The duty on {entry_no} is paid. Receipt: {duty_receipt}."
  chains:
    - calls: [find_customs_entry, border_levy_payable]
      ask: "Our shipment {waybill_no} is stuck in customs. How much duty do they want?"
      answer: "Entry {entry_no} has {duty_amount} in duty."
    - calls: [find_customs_entry, pay_customs_duty]
      ask: "Pay whatever duty is due on waybill {waybill_no}."
      answer: "I paid entry {entry_no}; the receipt is {duty_receipt}."

post_office_boxes:
  values:
    renter_id: "PB-######"
    box_no: "BOX ####"
    letters_waiting: 10..75
    annual_rent: 48.00..390.00
    hold_days: 5..60
    hold_ref: "MH-?####"
  tools:
    - takes: [renter_id]
      gives: [box_no]
      as:
        get_po_box_number: Get the number of the post office box a customer rents.
        leasedPigeonhole: Tells which mail compartment is let to a given client.
        postal_box_for_customer: Find which post office box belongs to a customer.
      not:
        get_po_counter_pin: Get the code a post office customer quotes at the counter.
        authorisedCollectors: Tells who else may pick up mail for a given client.
        postal_stamp_credit: Find how much prepaid postage a box customer has.
      asks: ["I've forgotten my box number. Customer ID {renter_id}.", "which PO box does {renter_id} have"]
      answer: "{renter_id} rents {box_no}."
    - takes: [box_no]
      gives: [letters_waiting]
      as:
        uncollected_mail: Says how many envelopes lie in a rented compartment.
        count_box_letters: Count the letters waiting in a post office box.
        poBoxLettersWaiting: Number of letters in a PO box. Updated after each sorting.
      not:
        undeliverable_mail: Says how many envelopes for a compartment went back to their senders.
        count_box_keys: Count the keys issued for a post office box.
        lobbyOpeningHours: Times at which a PO box can be reached. Holidays may differ.
      asks: ["Is it worth a trip? How many letters are in {box_no}?", "mail count {box_no}"]
      answer: "{letters_waiting} letters are waiting in {box_no}."
    - takes: [box_no]
      gives: [annual_rent]
      as:
        po_box_annual_rent: The yearly rent of a post office box.
        compartmentLeasePrice: What twelve months of a private mail slot cost.
        get_box_yearly_rent: Get what a post office box costs for a year.
      not:
        po_box_rent_expiry: The day on which a post office box's rental ends.
        compartmentLockPrice: What replacing the lock of a private mail slot costs.
        get_largest_envelope: Get the biggest item that fits into a postal box.
      asks: ["What does {box_no} cost per year?", "Annual fee for {box_no}, please."]
      answer: "{box_no} costs {annual_rent} a year."
    - takes: [box_no, hold_days]
      gives: [hold_ref]
      writes: true
      as:
        hold_box_mail: Hold the mail for a post office box for some days.
        pausePostalDelivery: Has the sorting office keep a client's letters back for a while.
        mail_hold_create: Keep a box's letters at the post office for a number of days.
      not:
        extend_box_rental: Add some days to the rental of a post office box.
        pausePostalAlerts: Has the sorting office stop texting a client for a while.
        mail_scan_enable: Have a box's letters opened and emailed for a number of days.
      asks: ["I'm away, hold everything for {box_no} for {hold_days} days.", "{hold_days} day mail hold on {box_no}"]
      answer: "Mail for {box_no} is held for {hold_days} days under {hold_ref}."
  chains:
    - calls: [get_po_box_number, uncollected_mail]
      ask: "How much post is waiting for customer {renter_id}?"
      answer: "{box_no} has {letters_waiting} letters in it."
    - calls: [get_po_box_number, hold_box_mail]
      ask: "This is {renter_id}. Please hold the mail for my box for the next {hold_days} days."
      answer: "The hold on {box_no} is {hold_ref}."

cold_chain:
  values:
    batch_no: "BT??####"
    reefer_id: "RF-####"
    logger_id: "LG#####?"
    battery_pct: 12..97
    setpoint_c: 2..14
    command_id: "CMD-#####"
  tools:
    - takes: [batch_no]
      gives: [reefer_id]
      as:
        reefer_for_batch: Find the refrigerated trailer that carries a batch of chilled goods.
        coldUnitHolding: Tells in which cooled truck body a perishable lot is riding.
        get_batch_reefer: Get the reefer trailer in which a chilled batch is loaded.
      not:
        shelf_life_for_batch: Find the days for which a batch of chilled goods stays fresh.
        coldRangeRequired: Tells between which temperatures a perishable lot must ride.
        get_batch_producer: Get the plant in which a refrigerated product was made.
      asks: ["Which reefer has batch {batch_no}?", "trailer carrying {batch_no}"]
      answer: "Batch {batch_no} is in reefer {reefer_id}."
    - takes: [reefer_id]
      gives: [logger_id]
      as:
        fitted_probe: Identifies the recording thermometer mounted inside a cooled truck.
        get_reefer_logger: Get the temperature logger installed in a refrigerated trailer.
        reeferLoggerId: ID of the data logger inside a reefer. Each trailer has one.
      not:
        fitted_door_seal: Identifies the tamper strip closing a cooled truck.
        get_reefer_humidity: Get the moisture reading inside a refrigerated trailer.
        compressorRunHours: Time the chiller of a reefer has worked. Resets at each service.
      asks: ["What logger is in {reefer_id}?", "I need the ID of the temperature recorder on {reefer_id}."]
      answer: "{reefer_id} carries logger {logger_id}."
    - takes: [logger_id]
      gives: [battery_pct]
      as:
        logger_battery_level: Battery level of a cold chain temperature logger.
        probeChargeLeft: Shows how much power remains in a cargo thermometer.
        get_logger_battery: Get the percentage of battery left in a cargo logger.
      not:
        logger_memory_level: Free storage in a cold chain temperature logger.
        probeSampleInterval: Shows how often a cargo thermometer takes a reading.
        get_calibration_due: Get when a cargo sensor must next be checked for accuracy.
      asks: ["How's the battery on {logger_id}?", "charge left {logger_id}"]
      answer: "Logger {logger_id} has {battery_pct}% battery."
    - takes: [reefer_id, setpoint_c]
      gives: [command_id]
      writes: true
      as:
        set_reefer_temperature: Set the target temperature of a refrigerated trailer.
        adjustChillerSetpoint: Tells a cooled truck how many degrees to maintain.
        reefer_change_setpoint: Change the temperature that a reefer trailer keeps. Uses degrees Celsius.
      not:
        set_reefer_alarm: Set the temperature at which a refrigerated trailer sounds a warning.
        logManualReading: Notes how many degrees a driver measured in a cooled truck.
        sensor_offset_change: Correct a trailer's thermometer by some degrees. Cooling is left alone.
      asks: ["Set {reefer_id} to {setpoint_c} degrees.", "{reefer_id} should run at {setpoint_c} C, change it"]
      answer: "{reefer_id} is set to {setpoint_c} degrees by command {command_id}."
  chains:
    - calls: [reefer_for_batch, fitted_probe, logger_battery_level]
      ask: "How much battery is left in the logger that travels with batch {batch_no}?"
      answer: "Logger {logger_id} in {reefer_id} is at {battery_pct}%."
    - calls: [reefer_for_batch, set_reefer_temperature]
      ask: "Batch {batch_no} needs {setpoint_c} degrees. Set its trailer accordingly."
      answer: "I sent {command_id} to {reefer_id}."

loading_docks:
  values:
    trailer_no: "TR-####?"
    dock_door: "DOOR-##"
    crew_lead: [Marta Voskell, Dwayne Orlick, Ilya Strand, Precious Adair, Henrik Bolme]
    yard_minutes: 15..380
    fault: [jammed shutter, stuck leveller, torn buffer, dead light, loose restraint]
    fault_ticket: "DF#####"
  tools:
    - takes: [trailer_no]
      gives: [dock_door]
      as:
        get_trailer_dock: Get the dock door assigned to a trailer in the yard.
        bayForLorry: Says at which loading bay an arriving truck should back in.
        yard_assigned_dock: Look up at which dock door a trailer is to unload.
      not:
        get_trailer_manifest: Get the list of goods aboard a trailer in the yard.
        passForLorry: Says which visitor badge the driver of an arriving truck was given.
        yard_weighbridge_result: Look up what a trailer weighed at the gate.
      asks: ["Which door does {trailer_no} go to?", "dock for {trailer_no}"]
      answer: "{trailer_no} goes to {dock_door}."
    - takes: [dock_door]
      gives: [crew_lead]
      as:
        bay_foreman: Names who is in charge of the gang at a loading bay.
        get_dock_crew_lead: Get the leader of the crew working a dock door.
        dockCrewLeader: Person leading the unloading crew at a dock. Covers the current shift.
      not:
        bay_next_arrival: Names the truck that is expected next at a loading bay.
        get_dock_crew_size: Get the number of hands working a dock door.
        rampSafetyInspector: Person who last certified a dock. Covers the lifting gear too.
      asks: ["Who's running the crew on {dock_door}?", "Crew lead at {dock_door}?"]
      answer: "{crew_lead} leads the crew at {dock_door}."
    - takes: [trailer_no]
      gives: [yard_minutes]
      as:
        trailer_dwell_time: Minutes that a trailer has spent in the yard.
        sinceGateIn: Measures how long a truck has been on the depot's premises.
        get_trailer_yard_minutes: Get how long a trailer has been in the yard since arriving.
      not:
        trailer_unload_estimate: Minutes that emptying a trailer is expected to take.
        gateInClerk: Names the guard who let a truck onto the depot's premises.
        get_free_waiting_time: Get how long a haulier's contract lets the yard keep it unbilled.
      asks: ["How long has {trailer_no} been sitting here?", "dwell time {trailer_no}"]
      answer: "{trailer_no} has been in the yard for {yard_minutes} minutes."
    - takes: [dock_door, fault]
      gives: [fault_ticket]
      writes: true
      as:
        report_dock_fault: Report a fault at a dock door to maintenance.
        raiseBayDefect: Tells the depot's fitters that something at a loading bay is broken.
        dock_fault_ticket: Open a maintenance ticket for something broken at a dock.
      not:
        resolve_dock_fault: Mark a fault at a dock door as repaired.
        stageBayDrill: Schedules a depot exercise that rehearses a mishap at a loading bay.
        haulier_damage_invoice: Bill a carrier for something its driver broke at a dock.
      asks: ["{dock_door} has a {fault}, get it logged.", "Report to maintenance: {fault} at {dock_door}"]
      answer: "The {fault} at {dock_door} is logged as {fault_ticket}."
  chains:
    - calls: [get_trailer_dock, bay_foreman]
      ask: "Who leads the crew at the door where {trailer_no} unloads?"
      answer: "{crew_lead}, at {dock_door}."
    - calls: [get_trailer_dock, report_dock_fault]
      ask: "The driver of {trailer_no} says his door has a {fault}. Report it."
      answer: "I raised {fault_ticket} for {dock_door}."
