# Model-written domains for the test split.
port_calls:
  values:
    vessel_name: [Northern Tern, Amber Meridian, Silver Petrel, Coral Venture, Iron Halcyon, Morning Skua]
    call_id: "CALL-######"
    berth: "QY-##?"
    depth_m: 10.10..18.90
    tug_order: "TUG-#####"
  tools:
    - takes: [vessel_name]
      gives: [call_id]
      as:
        get_port_call_id: Get the ID of a vessel's current port call.
        harbourVisitReference: Gives the reference under which a ship's present stay in harbour is registered.
        ship_port_visit_id: Enter a ship's name. You get the reference of its current visit to the port.
      not:
        get_vessel_flag: Get the country in which a ship calling at the port is registered.
        harbourAgentContact: Gives the local agent who represents a vessel during its stay.
        ship_previous_port: Enter a vessel's name. You learn where it sailed from on its way here.
      asks: ["What's the port call ID for the {vessel_name}?", "Need the reference for the {vessel_name}'s current visit."]
      answer: "The {vessel_name} is here on port call {call_id}."
    - takes: [call_id]
      gives: [berth]
      as:
        quay_allocation: Shows at which quay a visiting ship is to tie up.
        get_call_berth: Get the berth assigned to a port call.
        assignedBerthForVisit: Returns the quay berth assigned to a ship for its port visit.
      not:
        harbour_dues_owed: Shows what a visiting ship must pay for using the port.
        get_call_cargo: Get the goods declared for unloading during a port call.
        assignedPilotName: Returns the pilot who will guide a ship through the channel on its visit.
      asks: ["Which berth has call {call_id} been given?", "Where do we tie up? Port call {call_id}."]
      answer: "Call {call_id} has berth {berth}."
    - takes: [berth]
      gives: [depth_m]
      as:
        get_berth_depth: Get the depth of water at a berth in the port.
        quayside_sounding: Metres from the surface down to the seabed alongside a harbour quay.
        waterDepthAlongside: How deep is the water alongside this berth? Answers in metres.
      not:
        get_berth_cranes: Get the cranes that can work ships at one quay of the port.
        quayside_length: Metres from one end of a harbour berth to the other.
        freshWaterTariff: What does drinking water cost at this berth? Answers per tonne.
      asks: ["How deep is it at berth {berth}?", "water depth alongside {berth}"]
      answer: "Berth {berth} has {depth_m} m of water."
    - takes: [call_id]
      gives: [tug_order]
      writes: true
      as:
        order_port_tug: Order a tug to assist a vessel on a port call.
        bookHarbourTowage: Arranges a towboat to help a visiting ship manoeuvre.
        request_tug_towage: Requests a tug to help a ship manoeuvre during its port visit.
      not:
        order_bunker_fuel: Have diesel delivered to a vessel on a port call.
        bookHarbourGarbagePickup: Arranges for a visiting ship's rubbish to be taken ashore.
        request_shore_leave: Applies for passes so that a ship's crew may go into town from the port.
      asks: ["We'll need a tug for call {call_id}.", "Order towage for {call_id}, the wind's getting up."]
      answer: "A tug is ordered for {call_id}, order {tug_order}."
  chains:
    - calls: [get_port_call_id, quay_allocation, get_berth_depth]
      ask: "How deep is the water at the berth that the {vessel_name} has been given?"
      answer: "The {vessel_name} has berth {berth}, with {depth_m} m of water."
    - calls: [get_port_call_id, order_port_tug]
      ask: "Book a tug for the {vessel_name}."
      answer: "A tug is booked for the {vessel_name} under {tug_order}."

marina:
  values:
    member_number: "MB-#####"
    boat_reg: "SSR-??####"
    pontoon_slip: "PT-?##"
    length_m: 10.10..24.00
    lift_ref: "LIFT-####"
    diesel_litres: 20..400
    fuel_ticket: "FU######"
  tools:
    - takes: [member_number]
      gives: [boat_reg]
      as:
        get_member_boat: Get the registration of a marina member's boat.
        yachtOwnedBy: Identifies the craft that belongs to a sailor in the yacht club.
        member_craft_registration: Returns the registration mark of the craft a marina member owns.
      not:
        get_member_gate_code: Get the digits that open the marina's security gate for a sailor.
        yachtClubSubscription: States the yearly dues that a member pays to the club.
        sailing_qualifications: Returns the skipper's certificates that a marina member holds.
      asks: ["Which boat is registered to member {member_number}?", "boat reg for {member_number}"]
      answer: "Member {member_number} owns the boat {boat_reg}."
    - takes: [boat_reg]
      gives: [pontoon_slip]
      as:
        yacht_mooring_spot: Tells where on the pontoons a yacht is tied up.
        get_boat_slip: Get the slip that a boat occupies in the marina.
        whereIsBoatMoored: Locates a boat in the marina. Returns its pontoon slip.
      not:
        yacht_mooring_fee: Tells what an owner pays each month to keep a boat at the marina.
        get_shore_power_use: Get the electricity that a boat has drawn from the pontoon.
        whoBuiltThisBoat: Checks the marina's records on a yacht. Returns the yard that made it.
      asks: ["Where is {boat_reg} moored?", "I'm the rigger, here to work on {boat_reg}. Which slip is she in?"]
      answer: "{boat_reg} is in slip {pontoon_slip}."
    - takes: [boat_reg]
      gives: [length_m]
      as:
        get_boat_length: Get the overall length of a boat kept at the marina.
        yacht_bow_to_stern: How many metres a yacht measures from bow to stern.
        hullLengthMetres: Overall length of a yacht on the marina's books, in metres.
      not:
        get_boat_engine: Get the make and horsepower of the motor in a marina customer's craft.
        yacht_mast_height: How far a sailing boat's mast rises above the water, in metres.
        hullMaterial: What a yacht kept at the marina is made of, such as wood or steel.
      asks: ["How long is {boat_reg}?", "Length overall of boat {boat_reg}, please."]
      answer: "{boat_reg} is {length_m} m long."
    - takes: [boat_reg]
      gives: [lift_ref]
      writes: true
      as:
        book_boat_lift_out: Book the marina's hoist to lift a boat out of the water.
        scheduleHaulAshore: Arranges for a yacht to be craned onto dry land.
        travel_hoist_reserve: Has a boat raised from the marina basin. It is set down in the yard.
      not:
        book_holding_tank_pump: Book the marina's pump to empty a boat's toilet tank.
        scheduleSailRepair: Arranges for the loft to stitch a yacht's torn canvas.
        brokerage_list_for_sale: Puts a boat on the market through the marina. An advert goes out.
      asks: ["I want {boat_reg} out of the water for the winter.", "Book a lift-out for {boat_reg}."]
      answer: "The lift-out of {boat_reg} is booked as {lift_ref}."
    - takes: [pontoon_slip, diesel_litres]
      gives: [fuel_ticket]
      writes: true
      as:
        deliver_diesel_to_slip: Deliver some litres of diesel to a slip in the marina.
        sendFuelBarge: Has the bunker launch bring a quantity of fuel to a yacht's mooring.
        marina_fuel_delivery: Orders litres of diesel fuel to be brought to a marina mooring.
      not:
        report_diesel_spill: Report how many litres leaked into the water at a marina slip.
        collectWasteOil: Has a quantity of used engine oil taken away from a yacht's mooring.
        marina_bilge_drain: Orders some litres of rainwater to be pumped from the boat in a slip.
      asks: ["Bring {diesel_litres} litres of diesel to slip {pontoon_slip}.", "Could we get {diesel_litres} l of diesel at {pontoon_slip} before we sail?"]
      answer: "{diesel_litres} litres of diesel will be brought to {pontoon_slip}, ticket {fuel_ticket}."
  chains:
    - calls: [get_member_boat, book_boat_lift_out]
      ask: "Member {member_number} here. Please have my boat lifted out."
      answer: "Your boat {boat_reg} is booked for a lift-out, reference {lift_ref}."
    - calls: [yacht_mooring_spot, deliver_diesel_to_slip]
      ask: "Send {diesel_litres} litres of diesel to wherever {boat_reg} is moored."
      answer: "{diesel_litres} litres are on their way to slip {pontoon_slip}. The ticket is {fuel_ticket}."

fishing_quota:
  values:
    trawler_mark: "??-###"
    licence_number: "FL-######"
    species: [haddock, monkfish, plaice, mackerel, hake, lemon sole]
    quota_left_kg: 1200..48000
    fishing_ground: [Gannet Bank, Outer Skerries, Widow Shoal, Long Trench, Puffin Deeps]
    catch_kg: 40..1100
    landing_ref: "LD-#######"
  tools:
    - takes: [trawler_mark]
      gives: [licence_number]
      as:
        get_fishing_licence: Get the number of a trawler's fishing licence.
        commercialPermitOfBoat: Identifies the permit under which a boat may catch seafood for sale.
        trawler_permit_number: Returns the fishing permit number issued to a boat, from its hull mark.
      not:
        get_trawler_skipper: Get the name of the master of a fishing boat.
        homePortOfBoat: Identifies the harbour from which a commercial trawler normally sails.
        net_mesh_size: Returns the mesh width that inspectors measured in a fishing boat's nets.
      asks: ["What's the fishing licence number of {trawler_mark}?", "licence for trawler {trawler_mark}"]
      answer: "Trawler {trawler_mark} has licence {licence_number}."
    - takes: [licence_number, species]
      gives: [quota_left_kg]
      as:
        catch_allowance_remaining: How many more kilos of one kind of seafood a permit holder may take this year.
        get_fish_quota_left: Get the unused quota for a species on a fishing licence.
        remainingQuotaKg: Kilos of a fish species that may still be caught under a licence this year.
      not:
        minimum_legal_size: How long a fish of one kind must be before a permit holder may keep it.
        get_closed_season: Get the spawning weeks in which a licence bans fishing for a species.
        levyPerKg: The charge that a licence holder pays on each kilo of a fish species.
      asks: ["How much {species} quota is left on {licence_number}?", "Licence {licence_number}: how many more kilos of {species} can we take?"]
      answer: "Licence {licence_number} has {quota_left_kg} kg of {species} quota left."
    - takes: [licence_number]
      gives: [fishing_ground]
      as:
        get_licensed_ground: Get the fishing ground for which a licence is valid.
        permit_sea_area: Names the stretch of sea where a permit holder may trawl.
        whereMayWeFish: Reads a fishing permit. Returns the sea area in which it is valid.
      not:
        get_licence_penalty_points: Get the points that a skipper has collected for fishing offences.
        permit_issuing_office: Names the authority that granted a trawler its licence.
        whatGearMayWeUse: Reads a fishing permit. Returns the types of net and pot that it allows.
      asks: ["Which ground does licence {licence_number} cover?", "Where are we allowed to fish on {licence_number}?"]
      answer: "Licence {licence_number} is valid for {fishing_ground}."
    - takes: [licence_number, species, catch_kg]
      gives: [landing_ref]
      writes: true
      as:
        declare_fish_landing: Declare the weight of a species landed under a fishing licence.
        logCatchBroughtAshore: Records how many kilos of one kind of seafood a permit holder unloaded in harbour.
        quayside_offload_report: Tells the fisheries office the kilos of a species just landed. The quota is debited.
      not:
        declare_discards_at_sea: Declare the weight of fish that a licensed boat threw back overboard.
        leaseExtraAllowance: Rents additional kilos of quota for one species on behalf of a permit holder.
        submit_next_year_forecast: Files the kilos of a fish that a licence holder hopes for next season. It binds nobody.
      asks: ["We've just landed {catch_kg} kg of {species} on licence {licence_number}. Declare it.", "landing declaration: {licence_number}, {species}, {catch_kg} kg"]
      answer: "The landing of {catch_kg} kg of {species} is declared as {landing_ref}."
  chains:
    - calls: [get_fishing_licence, catch_allowance_remaining]
      ask: "How much {species} may the trawler {trawler_mark} still catch this year?"
      answer: "{trawler_mark} has {quota_left_kg} kg of {species} quota left."
    - calls: [get_fishing_licence, declare_fish_landing]
      ask: "Declare a landing of {catch_kg} kg of {species} for the boat {trawler_mark}."
      answer: "It's declared under licence {licence_number}, reference {landing_ref}."

ship_crewing:
  values:
    seafarer_id: "SF-######"
    ship: [Baltic Wren, Cape Larkspur, Ocean Thistle, Polar Juniper, Trade Sparrow]
    captain: [Captain Ilves, Captain Moreau, Captain Dalisay, Captain Rourke, Captain Varga]
    sea_days: 45..2900
    cash_amount: 3000..25000
    cash_order: "CTM-#####"
  tools:
    - takes: [seafarer_id]
      gives: [ship]
      as:
        mariner_current_posting: Names the vessel on which a mariner is serving at present.
        get_seafarer_ship: Get the ship that a seafarer is signed on to.
        crewMemberCurrentShip: Which ship is this seafarer serving on? Returns the vessel's name.
      not:
        mariner_current_rank: Names the grade that a seafarer holds, such as bosun or second engineer.
        get_seafarer_nationality: Get the country that issued a ship worker's passport.
        crewMemberHomeAirport: Where does this mariner fly to after leaving a vessel? Returns the airport's name.
      asks: ["Which ship is {seafarer_id} on?", "My brother's seafarer ID is {seafarer_id}. What vessel is he serving on now?"]
      answer: "{seafarer_id} is serving on the {ship}."
    - takes: [ship]
      gives: [captain]
      as:
        get_ship_captain: Get the name of a merchant ship's captain.
        masterInCommand: Tells who is the master commanding a vessel of the fleet.
        vessel_captain_lookup: Returns who is in command of a merchant vessel as its captain.
      not:
        get_ship_cook: Get the name of the person who runs the galley on a vessel.
        minimumSafeManning: Tells how many hands a merchant ship must carry to sail lawfully.
        vessel_working_language: Returns the language that the crew of a ship speak on the bridge.
      asks: ["Who's captain of the {ship}?", "master of the {ship}?"]
      answer: "{captain} commands the {ship}."
    - takes: [seafarer_id]
      gives: [sea_days]
      as:
        get_sea_service_days: Get the total days of sea service in a seafarer's career.
        time_spent_aboard: Adds up how long a mariner has sailed on all vessels so far.
        careerVoyageTally: Days that a sailor has served on ships over a whole working life.
      not:
        get_shore_leave_days: Get the paid holiday that a seafarer has yet to take.
        rest_hours_aboard: Shows how long a mariner slept between watches last night.
        totalPensionSaved: The sum that a seafarer has put into the maritime retirement fund so far.
      asks: ["How many days of sea time does {seafarer_id} have?", "I'm applying for my mate's ticket and need my total sea service. ID {seafarer_id}."]
      answer: "{seafarer_id} has {sea_days} days of sea service."
    - takes: [ship, cash_amount]
      gives: [cash_order]
      writes: true
      as:
        send_cash_to_ship: Send an amount of cash to a ship at its next port.
        deliverBanknotesAboard: Has an agent carry a sum in banknotes on board when the vessel docks.
        replenish_onboard_safe: Orders physical money for a vessel. A courier brings it when she next berths.
      not:
        set_ship_food_budget: Set the amount that a vessel's cook may spend each month.
        reportTheftAboard: Notifies the insurer that a sum was stolen from a ship's safe.
        vessel_fine_payment: Pays a port authority the penalty imposed on a ship. The bank transfers it directly.
      asks: ["Have {cash_amount} in cash brought to the {ship}.", "The safe on the {ship} is nearly empty, please send {cash_amount} in notes to her next port."]
      answer: "{cash_amount} in cash will be brought to the {ship}, order {cash_order}."
  chains:
    - calls: [mariner_current_posting, get_ship_captain]
      ask: "Who is the captain of the ship that {seafarer_id} is serving on?"
      answer: "{seafarer_id} is on the {ship}, under {captain}."
    - calls: [mariner_current_posting, send_cash_to_ship]
      ask: "Send {cash_amount} in cash to the ship that {seafarer_id} is on."
      answer: "{cash_amount} in cash is ordered for the {ship}, reference {cash_order}."
