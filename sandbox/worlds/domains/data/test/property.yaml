# Model-written domains for the test split.
residential_lettings:
  values:
    flat_ref: "FLT-####"
    tenancy_id: "TN-######"
    monthly_rent: 540.00..2600.00
    deposit_held: 600..3900
    deposit_scheme: [Keysafe Custodial, Hearth Trust, Lodgers Shield, Fairhold Scheme, Tenure Guard]
    fault: [leaking tap, broken boiler, jammed window, blocked drain, faulty oven]
    repair_ticket: "REP-#####"
  tools:
    - takes: [flat_ref]
      gives: [tenancy_id]
      as:
        get_flat_tenancy: Get the ID of the current tenancy of a rented flat.
        apartment_active_lease: Identifies the lease now in force for an apartment.
        rentalContractInForce: Returns the number of the agreement under which a flat is let today.
      not:
        get_flat_landlord: Get the name of the person who owns a rented apartment.
        apartment_energy_rating: Gives the efficiency grade that a flat must show when offered for lease.
        furnitureInFlat: Returns the beds, tables and appliances that are let with an apartment.
      asks: ["What's the current tenancy ID for flat {flat_ref}?", "which lease is running on {flat_ref}"]
      answer: "Flat {flat_ref} is let under tenancy {tenancy_id}."
    - takes: [tenancy_id]
      gives: [monthly_rent]
      as:
        lease_periodic_payment: What the occupant of an apartment pays the landlord each month.
        get_tenancy_rent: Get the monthly rent agreed in a tenancy.
        rentPerMonth: How much rent is due each month under this lease? Bills are not included.
      not:
        lease_notice_period: How many months' warning the occupant must give the landlord before leaving.
        get_tenancy_guarantor: Get the person who vouches for a tenant's rent.
        petClauseWording: May animals be kept under this lease? Quotes the clause in the tenancy.
      asks: ["What's the rent on {tenancy_id}?", "I'm setting up a standing order for tenancy {tenancy_id}. How much a month?"]
      answer: "The rent on {tenancy_id} is {monthly_rent} a month."
    - takes: [tenancy_id]
      gives: [deposit_held, deposit_scheme]
      as:
        get_tenancy_deposit: Get the amount of a tenancy's deposit and the scheme protecting it.
        securityBondLookup: Shows how large a renter's security bond is and who holds it.
        lease_deposit_holder: Returns the size of a renter's security deposit, and which scheme holds it.
      not:
        get_tenancy_arrears: Get the amount of overdue rent and the weeks it has been owed.
        securityAlarmLookup: Shows which burglar alarm protects a renter's home and who services it.
        lease_signatories: Returns the adults who signed a tenancy, and which of them is lead tenant.
      asks: ["How much deposit is held for {tenancy_id}, and with which scheme?", "Who's got my deposit and how much was it? Tenancy {tenancy_id}."]
      answer: "A deposit of {deposit_held} is held with {deposit_scheme}."
    - takes: [tenancy_id, fault]
      gives: [repair_ticket]
      writes: true
      as:
        request_tenant_repair: Request the repair of a fault in a tenant's home.
        raiseMaintenanceJob: Has the landlord send someone to fix a problem at a leased apartment.
        tenancy_maintenance_request: Reports a fault in a rented home so that someone comes to fix it.
      not:
        charge_tenant_for_damage: Bill a tenant for a fault that they caused.
        closeMaintenanceJob: Notes that a problem at a leased apartment has already been put right.
        rent_rebate_request: Asks the landlord for money off because of a past fault in the home.
      asks: ["Tenancy {tenancy_id} here, we've got a problem: {fault}. Can you send someone?", "Raise a repair for the {fault} on {tenancy_id}."]
      answer: "I've requested a repair of the {fault}. The ticket is {repair_ticket}."
  chains:
    - calls: [get_flat_tenancy, lease_periodic_payment]
      ask: "How much rent do the people in flat {flat_ref} pay?"
      answer: "Under tenancy {tenancy_id} they pay {monthly_rent} a month."
    - calls: [get_flat_tenancy, request_tenant_repair]
      ask: "I rent flat {flat_ref} and the {fault} needs fixing, please."
      answer: "A repair of the {fault} is requested under ticket {repair_ticket}."

estate_agency:
  values:
    house_address: [18 Juniper Crescent, 42 Saddler Street, 73 Orchard Rise, 26 Kiln Lane, 55 Plover Drive]
    listing_id: "LST-######"
    asking_price: 145000..890000
    selling_agent: [Greta Malone, Viktor Adair, Shirin Colley, Dominic Achebe, Lena Fairclough]
    offer_amount: 130000..900000
    offer_ref: "OFR-#####"
    buyer_id: "BY-#####"
    viewing_id: "VW######"
  tools:
    - takes: [house_address]
      gives: [listing_id]
      as:
        find_house_listing: Find the ID of the sale listing for a house by its address.
        propertyAdvertReference: Gives the reference under which a home on a given street is being marketed.
        listing_ref_by_address: Enter the address of a home for sale. You get its listing reference.
      not:
        find_school_catchment: Find which schools serve a house for sale at an address.
        propertyFloodRisk: Gives the chance that a home on a given street will be flooded.
        past_owners_by_address: Enter where a house is. You get everyone who has bought it before.
      asks: ["What's the listing ID for {house_address}?", "Saw a for-sale board at {house_address}. What's its reference?"]
      answer: "{house_address} is listed as {listing_id}."
    - takes: [listing_id]
      gives: [asking_price]
      as:
        seller_wanted_sum: How much the vendor wants for an advertised property.
        get_asking_price: Get the asking price of a house listing.
        advertisedHousePrice: Returns the price at which a listed property is advertised for sale.
      not:
        seller_moving_reason: Why the vendor has put a listed house up for sale.
        get_bedroom_count: Get the number of bedrooms in a house listing.
        annualPropertyTax: Returns how much the council charges each year on an advertised home.
      asks: ["What's the asking price on {listing_id}?", "how much do they want for {listing_id}"]
      answer: "The asking price of {listing_id} is {asking_price}."
    - takes: [listing_id]
      gives: [selling_agent]
      as:
        get_listing_agent: Get the estate agent who handles a house listing.
        brokerMarketingHome: Names the broker in charge of selling an advertised property.
        agent_for_property: Which estate agent is selling this listed property? Returns their name.
      not:
        get_listing_photos: Get the pictures that show the rooms of a house for sale.
        brokerCommissionRate: States the percentage that the estate agency earns on an advertised property.
        weeks_on_market: How long has this listed property been for sale? Returns whole weeks.
      asks: ["Who's the agent for {listing_id}?", "Which of your agents should I talk to about listing {listing_id}?"]
      answer: "{selling_agent} is the agent for {listing_id}."
    - takes: [listing_id, offer_amount]
      gives: [offer_ref]
      writes: true
      as:
        submit_house_offer: Submit an offer to buy a listed house.
        placePurchaseBid: Puts a buyer's proposed price for a property to the vendor.
        tender_buying_price: Tells the seller of a listed home what a buyer is offering for it.
      not:
        change_advertised_price: Set a new figure on the listing of a house for sale.
        logSurveyorValuation: Saves what the mortgage lender's surveyor thinks a listed property is worth.
        watch_property_price: Signs a buyer up for an email if a listing drops below some amount.
      asks: ["I'd like to offer {offer_amount} for {listing_id}.", "Put in a bid of {offer_amount} on listing {listing_id}."]
      answer: "Your offer of {offer_amount} on {listing_id} is submitted as {offer_ref}."
    - takes: [listing_id, buyer_id]
      gives: [viewing_id]
      writes: true
      as:
        arrange_home_tour: Sets up a visit so that a prospective purchaser can look round a property.
        book_house_viewing: Book a buyer a viewing of a listed house.
        schedulePropertyViewing: Schedules a buyer's visit to view a property. The next free slot is taken.
      not:
        email_home_brochure: Sends a prospective buyer the printed particulars of a property.
        save_house_to_favourites: Add a listing to a buyer's shortlist.
        hidePropertyFromBuyer: Stops a house appearing in a purchaser's searches. Other listings are unaffected.
      asks: ["Can I see round {listing_id}? My buyer ID is {buyer_id}.", "Book a viewing of {listing_id} for {buyer_id}."]
      answer: "A viewing of {listing_id} is booked for {buyer_id}, reference {viewing_id}."
  chains:
    - calls: [find_house_listing, seller_wanted_sum]
      ask: "How much is {house_address} on the market for?"
      answer: "The asking price of {house_address} is {asking_price}."
    - calls: [find_house_listing, submit_house_offer]
      ask: "We've decided. Offer {offer_amount} for {house_address}."
      answer: "I've offered {offer_amount} on listing {listing_id}. The reference is {offer_ref}."

building_site:
  values:
    site_code: "SITE-###?"
    pour_id: "POUR-#####"
    strength_mpa: 22.00..58.00
    foreman: [Stellan Burke, Amara Kowal, Declan Osei, Petra Lazenby, Joaquin Hurst]
    inspection_ref: "BCI-#####"
  tools:
    - takes: [site_code]
      gives: [pour_id]
      as:
        get_latest_concrete_pour: Get the ID of the latest concrete pour on a building site.
        lastCastingOnJob: Identifies the slab or footing most recently cast at a construction project.
        most_recent_pour: Which concrete pour was done last at this construction site? Returns its ID.
      not:
        get_latest_site_accident: Get the report of the last injury among a project's builders.
        cranesOnJob: Identifies the lifting machines now standing at a construction site.
        concrete_budget_left: How much may this building project still spend on concrete? Returns the sum.
      asks: ["What was the last concrete pour at {site_code}?", "latest pour ID, {site_code}"]
      answer: "The latest pour at {site_code} is {pour_id}."
    - takes: [pour_id]
      gives: [strength_mpa]
      as:
        cube_crush_result: Megapascals that test cubes from a cast slab withstood before breaking.
        get_concrete_strength: Get the measured compressive strength of a concrete pour.
        labCompressionMpa: How strong the laboratory found the hardened concrete of one placement to be.
      not:
        cube_sample_taker: Technician who filled the test cubes when a concrete slab was cast.
        get_concrete_supplier: Get the plant that mixed the load for a pour.
        pourAirTemperature: How warm the weather was when the concrete went in, in degrees.
      asks: ["What strength did {pour_id} reach?", "Are the cube results in for {pour_id}? I need the MPa."]
      answer: "Pour {pour_id} reached {strength_mpa} MPa."
    - takes: [site_code]
      gives: [foreman]
      as:
        get_site_foreman: Get the foreman of a building site.
        construction_crew_boss: Names the person who directs the labourers on a construction project.
        foremanInCharge: Tells who is in charge of the labourers at a construction site.
      not:
        get_site_architect: Get the designer who drew the plans for a building project.
        construction_crew_size: Counts the labourers who clocked in at a site this morning.
        noisyWorkHours: Tells when the council allows drilling at a construction site.
      asks: ["Who's the foreman at {site_code}?", "I've a delivery for {site_code}, who's in charge of the crew there?"]
      answer: "{foreman} is the foreman at {site_code}."
    - takes: [pour_id]
      gives: [inspection_ref]
      writes: true
      as:
        book_pour_inspection: Book a building inspector to check a concrete pour.
        callOutSlabExaminer: Asks the council's control officer to come and examine a newly cast slab.
        request_slab_inspection: Requests a visit from building control to examine poured concrete. Returns a reference.
      not:
        book_floor_polishing: Book a crew to grind a concrete pour to a smooth finish.
        callOutDemolition: Asks the breakers to come and tear out a badly cast slab.
        approve_pour_invoice: Clears the builder's bill for a concrete slab. Returns a payment reference.
      asks: ["Get the building inspector out to look at {pour_id}.", "Please book an inspection of pour {pour_id}."]
      answer: "An inspection of {pour_id} is booked, reference {inspection_ref}."
  chains:
    - calls: [get_latest_concrete_pour, cube_crush_result]
      ask: "How strong did the most recent pour at {site_code} test?"
      answer: "Pour {pour_id} tested at {strength_mpa} MPa."
    - calls: [get_latest_concrete_pour, book_pour_inspection]
      ask: "Book the inspector for the concrete we last poured at {site_code}."
      answer: "The inspection of {pour_id} is booked as {inspection_ref}."

land_registry:
  values:
    parcel_id: "LP-###-####"
    title_number: "TTL######"
    proprietor: [Agnes Thornquist, Bashir Wendover, Celia Montrose, Dmitri Okonedo, Elspeth Ruane]
    plot_m2: 140..9600
    alert_ref: "WATCH-#####"
  tools:
    - takes: [parcel_id]
      gives: [title_number]
      as:
        cadastre_deed_reference: Gives the reference of the deed that covers a plot on the cadastral map.
        get_land_title_number: Get the title number under which a land parcel is registered.
        titleDeedForParcel: Finds the number of the registered title deed for a plot of land.
      not:
        cadastre_zoning_class: Gives the use, such as housing or farming, permitted on a plot of land.
        get_land_soil_type: Get the kind of ground that lies under a registered parcel.
        adjoiningParcels: Finds the plots of land that share a boundary with this one.
      asks: ["What's the title number for parcel {parcel_id}?", "The map shows plot {parcel_id}. Which registered title is that?"]
      answer: "Parcel {parcel_id} is registered under title {title_number}."
    - takes: [title_number]
      gives: [proprietor]
      as:
        get_title_owner: Get the registered owner of a land title.
        deedProprietorName: Says to whom the real estate in a deed belongs.
        who_owns_land: Reads a title deed in the land register. Returns the current proprietor.
      not:
        get_title_mortgage: Get the bank loan that is secured on registered land.
        deedRightsOfWay: Says which footpaths the public may use across a piece of real estate.
        last_sale_price: Reads a land title's history. Returns what was paid when it last changed hands.
      asks: ["Who owns title {title_number}?", "registered proprietor of {title_number}"]
      answer: "Title {title_number} is owned by {proprietor}."
    - takes: [parcel_id]
      gives: [plot_m2]
      as:
        get_parcel_area: Get the area of a land parcel.
        plot_square_metres: How large a plot on the cadastral map is, in square metres.
        surveyedPlotArea: Surveyed area of a plot of land, given in square metres.
      not:
        get_parcel_slope: Get how steeply a plot of land falls.
        plot_road_frontage: How many metres of a cadastral parcel run along the street.
        surveyorOfRecord: The firm that last mapped the boundaries of a plot of land.
      asks: ["How big is parcel {parcel_id}?", "I need the area of {parcel_id} in square metres."]
      answer: "Parcel {parcel_id} measures {plot_m2} square metres."
    - takes: [title_number]
      gives: [alert_ref]
      writes: true
      as:
        watch_land_title: Set an alert for any attempt to change a land title.
        deedFraudMonitoring: Starts notifying you whenever somebody applies to alter the record of your real estate.
        registry_activity_subscribe: Turns on warnings for a land title. Each application to amend it triggers one.
      not:
        split_land_title: Apply to divide a registered holding into two separate deeds.
        deedExtractByPost: Mails you an official printout of the record of your real estate.
        discharge_title_mortgage: Removes a repaid loan from a land title. The lender is notified.
      asks: ["Alert me if anyone tries to change title {title_number}.", "I'm worried about property fraud. Can you put a watch on {title_number}?"]
      answer: "Title {title_number} is now being watched, reference {alert_ref}."
  chains:
    - calls: [cadastre_deed_reference, get_title_owner]
      ask: "Who owns the field next to us? It's parcel {parcel_id}."
      answer: "{proprietor} owns it, under title {title_number}."
    - calls: [cadastre_deed_reference, watch_land_title]
      ask: "Set up change alerts on the title of my parcel {parcel_id}."
      answer: "Alerts are on for title {title_number}, reference {alert_ref}."
