# Model-written domains for the test split.
museum_collection:
  values:
    artwork_title: [Girl with Quinces, Harbour in Fog, The Tin Horse, Study in Ochre, Three Reapers, Blue Amphora]
    accession_number: "ACC-####-###"
    gallery: [Amber Room, North Rotunda, Print Cabinet, Long Gallery, Sculpture Court]
    light_lux: 50..300
    treatment_ref: "CONS-#####"
  tools:
    - takes: [artwork_title]
      gives: [accession_number]
      as:
        find_accession_number: Find the accession number of a museum artwork by its title.
        inventoryCodeForPiece: Gives the code under which a named piece is catalogued in the collection.
        artwork_inventory_number: Enter the title of a piece. You get its number in the museum's inventory.
      not:
        find_artist: Find who painted or sculpted the museum artwork with this title.
        audioGuideScriptForPiece: Gives the commentary that visitors hear about a named exhibit.
        artwork_provenance: Enter a title from the collection. You get its earlier owners, oldest first.
      asks: ["What's the accession number of {artwork_title}?", "I'm citing {artwork_title} in an essay and need its inventory number."]
      answer: "{artwork_title} has the accession number {accession_number}."
    - takes: [accession_number]
      gives: [gallery]
      as:
        exhibit_display_room: Tells visitors in which hall an exhibit can be seen.
        get_object_gallery: Get the museum gallery where an object is on show.
        locateOnFloorPlan: Returns the room of the museum in which a piece currently hangs or stands.
      not:
        exhibit_dimensions: Tells curators the height, width and depth of a museum piece.
        get_object_insurance: Get the sum for which a museum exhibit is insured.
        whenWasItAcquired: Returns the year in which the museum bought an exhibit.
      asks: ["Which gallery is {accession_number} in?", "where can I see object {accession_number}"]
      answer: "Object {accession_number} is on show in the {gallery}."
    - takes: [gallery]
      gives: [light_lux]
      as:
        get_gallery_light_level: Get the light level in a museum gallery.
        hall_illuminance: How bright an exhibition hall is right now, in lux.
        readGalleryLux: Reads the light sensor of an exhibition room and returns lux.
      not:
        get_gallery_humidity: Get the relative humidity of the air around the museum's paintings.
        hall_visitor_count: How many people are inside an exhibition room right now.
        readWallText: Returns the introductory panel printed at the entrance of a museum gallery.
      asks: ["How bright is it in the {gallery}?", "Lux reading for the {gallery}, please."]
      answer: "The light level in the {gallery} is {light_lux} lux."
    - takes: [accession_number]
      gives: [treatment_ref]
      writes: true
      as:
        request_conservation: Request conservation treatment for a damaged museum object.
        sendPieceToRestorers: Refers an artwork to the restoration studio so that it gets repaired.
        open_restoration_request: Opens a job for conservators to repair a museum artwork. Returns the job's reference.
      not:
        request_photography: Book new catalogue photographs of a museum object.
        approvePieceForTour: Clears an artwork to be lent to travelling exhibitions abroad.
        open_disposal_case: Proposes that the museum sell an item from its collection. Returns the case reference.
      asks: ["The paint on {accession_number} is flaking. Get the conservators onto it.", "Request conservation work for {accession_number}."]
      answer: "Conservation of {accession_number} is requested under {treatment_ref}."
  chains:
    - calls: [find_accession_number, exhibit_display_room, get_gallery_light_level]
      ask: "I'm worried that {artwork_title} is fading. What's the light level in the room where it's shown?"
      answer: "{artwork_title} is in the {gallery}, where the light is {light_lux} lux."
    - calls: [find_accession_number, request_conservation]
      ask: "A visitor scratched {artwork_title}. Please send it for restoration."
      answer: "{artwork_title} is referred for conservation, reference {treatment_ref}."

theatre_box_office:
  values:
    ticket_code: "TKT-#######"
    performance_id: "PF-#####"
    seat: "?##"
    seats_left: 11..340
    running_minutes: 75..210
    refund_ref: "TRF######"
    drink: [sparkling wine, ginger ale, dry sherry, elderflower fizz, tomato juice]
    bar_order: "BAR-####"
  tools:
    - takes: [ticket_code]
      gives: [performance_id, seat]
      as:
        get_ticket_performance_seat: Get the performance and the seat that a theatre ticket is for.
        playhouse_admission_lookup: Says which show a playgoer's pass admits them to and where they sit.
        showAndSeatOnTicket: Returns which show a theatre ticket admits to, along with the seat.
      not:
        get_ticket_price_and_fee: Get the face value and the booking fee paid at the theatre's box office.
        playhouse_purchaser_lookup: Says who bought a playgoer's ticket and how to contact them.
        discountOnAdmission: Returns the concession that was applied to a theatre ticket, along with the saving.
      asks: ["Which performance and seat is ticket {ticket_code} for?", "My printout is smudged. What show and seat do I have on {ticket_code}?"]
      answer: "Ticket {ticket_code} is for performance {performance_id}, seat {seat}."
    - takes: [performance_id]
      gives: [seats_left]
      as:
        house_unsold_places: How many places in the auditorium can still be bought for a show.
        count_theatre_seats_left: Count the seats left for a theatre performance.
        seatsStillOnSale: Checks a performance at the theatre. Returns how many seats are still unsold.
      not:
        house_ushers_needed: How many ushers must work the auditorium during a performance.
        count_theatre_cast: Count the actors who appear on stage in a show.
        ageGuidanceForShow: Checks a theatre performance for adult content. Returns the youngest age admitted.
      asks: ["How many seats are left for {performance_id}?", "I want to bring a group to {performance_id}. How many tickets can you still sell?"]
      answer: "Performance {performance_id} has {seats_left} seats left."
    - takes: [performance_id]
      gives: [running_minutes]
      as:
        get_running_time: Get the running time of a theatre performance.
        play_duration_minutes: Minutes from curtain up until the final bow of a stage show.
        howLongIsThePlay: Tells how long a theatre show lasts, in minutes.
      not:
        get_doors_open_time: Get the hour at which the foyer opens before a theatre performance.
        play_synopsis: A short outline of the story told in a stage show.
        whoDirectsThePlay: Tells who directed the production that the theatre is putting on.
      asks: ["How long does {performance_id} last?", "running time {performance_id}"]
      answer: "Performance {performance_id} runs for {running_minutes} minutes."
    - takes: [ticket_code]
      gives: [refund_ref]
      writes: true
      as:
        refund_theatre_ticket: Cancel a theatre ticket and refund its price.
        boxOfficeMoneyBack: Takes back a playgoer's admission and repays what they spent.
        reimburse_seat_purchase: Voids a theatre seat that was bought and credits the buyer in full.
      not:
        reprint_theatre_ticket: Print a duplicate of a lost ticket for collection in the theatre foyer.
        boxOfficeUpgrade: Moves a playgoer to the best free place in the stalls.
        scan_in_at_door: Marks a theatre ticket as used when its holder walks in.
      asks: ["Can't go after all. Refund ticket {ticket_code}, please.", "I'd like my money back on {ticket_code}."]
      answer: "Ticket {ticket_code} is refunded, reference {refund_ref}."
    - takes: [ticket_code, drink]
      gives: [bar_order]
      writes: true
      as:
        preorder_interval_drink: Pre-order a drink for a theatre ticket holder to have in the interval.
        intermission_bar_request: Has the bar set out a playgoer's chosen beverage at the break between acts.
        orderIntermissionDrink: Orders a beverage from the theatre bar. It will be waiting at the interval.
      not:
        strike_ordered_drink: Remove a drink from what a theatre ticket holder has ordered.
        bar_quality_complaint: Records a playgoer's complaint that a beverage was flat or warm.
        refundSpilledBeverage: Repays a ticket holder for a drink that theatre staff spilled. No replacement is poured.
      asks: ["Could I have a glass of {drink} waiting at the interval? Ticket {ticket_code}.", "interval order for {ticket_code}: {drink}"]
      answer: "Your {drink} will be ready at the interval. The order number is {bar_order}."
  chains:
    - calls: [get_ticket_performance_seat, get_running_time]
      ask: "I have to tell the babysitter. How long is the show on ticket {ticket_code}?"
      answer: "Your performance, {performance_id}, lasts {running_minutes} minutes."
    - calls: [get_ticket_performance_seat, house_unsold_places]
      ask: "Friends want to join me at the performance I've got ticket {ticket_code} for. How many seats are left?"
      answer: "There are {seats_left} seats left for {performance_id}."

music_festival:
  values:
    band: [Velvet Pylons, The Damp Matches, Orchid Static, Marrow Choir, Paper Zeppelins, Tundra Postcards]
    stage: [Meadow Stage, Lantern Tent, Quarry Bowl, Orchard Dome, Boathouse Stage]
    crowd_limit: 800..24000
    wristband_id: "WR-??#####"
    camping_pitch: "CAMP-?###"
    soundcheck_ref: "SC-#####"
  tools:
    - takes: [band]
      gives: [stage]
      as:
        lineup_where_act_plays: Shows on which platform of the grounds a musical act performs.
        get_band_stage: Get the festival stage that a band is booked on.
        festivalStageForAct: Looks up an act in the festival lineup. Returns the stage where it performs.
      not:
        lineup_genre: Shows what style of music a festival act performs.
        get_band_fee: Get the sum that the festival pays a group for appearing.
        backstageRiderForAct: Looks up a band's contract. Returns the food and drink wanted in its dressing room.
      asks: ["Which stage are {band} on?", "where do I go to see {band} play"]
      answer: "You'll find {band} at the {stage}."
    - takes: [stage]
      gives: [crowd_limit]
      as:
        get_stage_capacity: Get the crowd capacity of a festival stage.
        maxAudienceAtArena: The most spectators allowed in front of one live music platform.
        stage_audience_limit: Returns the largest crowd that is allowed at a festival stage.
      not:
        get_stage_manager: Get the name of the person who runs a festival stage.
        maxDecibelsAllowed: The loudest that live music may be played at one arena.
        nearest_first_aid_post: Returns the medical tent closest to the crowd at a festival stage.
      asks: ["How many people can the {stage} hold?", "Capacity of the {stage}?"]
      answer: "The {stage} holds up to {crowd_limit} people."
    - takes: [wristband_id]
      gives: [camping_pitch]
      as:
        get_camping_pitch: Get the camping pitch allotted to a festival wristband.
        tent_plot_for_reveller: Tells a guest at the music weekend on which plot to put up their tent.
        findMyCampingPlot: Finds the tent plot that is reserved for a festival guest.
      not:
        get_cashless_balance: Get the spending money left on a festival wristband.
        shuttle_for_reveller: Tells a guest which coach takes them home from the music weekend.
        findMyLocker: Finds the phone charging locker that a festival camper has rented.
      asks: ["Where do I pitch my tent? Wristband {wristband_id}.", "Which camping pitch goes with {wristband_id}?"]
      answer: "Wristband {wristband_id} has pitch {camping_pitch}."
    - takes: [band, stage]
      gives: [soundcheck_ref]
      writes: true
      as:
        book_soundcheck: Book a soundcheck for a band on a festival stage.
        reserveAudioRehearsal: Reserves time for musicians to test microphones and levels at a venue before their set.
        schedule_act_soundcheck: Schedules a slot on a festival stage for an act to test its audio levels.
      not:
        book_pyrotechnics: Order flames and fireworks for a band's set on a festival stage.
        reserveGearTransport: Reserves a van to carry the musicians' instruments over to a venue.
        announce_act_delay: Tells the crowd at a festival stage that an act will start late.
      asks: ["Book a soundcheck for {band} at the {stage}.", "{band} need to check their sound at the {stage}, can you get them a slot?"]
      answer: "The soundcheck for {band} at the {stage} is booked as {soundcheck_ref}."
  chains:
    - calls: [lineup_where_act_plays, get_stage_capacity]
      ask: "How big a crowd fits at the stage where {band} are playing?"
      answer: "They play at the {stage}, which holds {crowd_limit} people."
    - calls: [lineup_where_act_plays, book_soundcheck]
      ask: "Set up a soundcheck for {band} on whichever stage they're on."
      answer: "{band} have a soundcheck at the {stage}, reference {soundcheck_ref}."

trade_fair:
  values:
    exhibitor_id: "EXH-#####"
    stand_number: "ST-?###"
    area_m2: 12..240
    leads_scanned: 15..900
    power_watts: 500..9000
    power_order: "PWR-#####"
  tools:
    - takes: [exhibitor_id]
      gives: [stand_number]
      as:
        get_exhibitor_stand: Get the stand number of an exhibitor at the trade fair.
        expo_booth_assignment: Shows which booth a participating company has been given on the expo floor.
        floorPlanPosition: Returns the number of the booth where a firm presents itself at the fair.
      not:
        get_exhibitor_products: Get the list of goods that a firm presents at the trade fair.
        expo_staff_passes: Shows how many entry badges a participating company has been given.
        unloadingSlotOfFirm: Returns when an exhibitor's lorry may use the expo loading dock.
      asks: ["Which stand does exhibitor {exhibitor_id} have?", "We've just arrived, we're {exhibitor_id}. What's our booth number?"]
      answer: "Exhibitor {exhibitor_id} is at stand {stand_number}."
    - takes: [stand_number]
      gives: [area_m2]
      as:
        booth_square_metres: How much floor space an expo booth covers.
        getFairStandSize: Get the size of a trade fair stand.
        exhibition_footprint: Area taken up by a stand in the exhibition hall. The unit is square metres.
      not:
        booth_neighbours: Which companies are on either side of an expo booth.
        getFairStandCarpet: Get the colour of the carpet laid for a trade exhibitor.
        stand_rental_price: What a stand at the expo costs to rent. Tax is included.
      asks: ["How big is stand {stand_number}?", "square metres for booth {stand_number}?"]
      answer: "Stand {stand_number} covers {area_m2} square metres."
    - takes: [exhibitor_id]
      gives: [leads_scanned]
      as:
        count_exhibitor_leads: Count the sales leads that an exhibitor has captured at the fair.
        prospectsScannedTotal: How many potential customers' badges a company has scanned during the expo.
        expo_leads_scanned: Total of the leads an exhibitor has gathered by scanning visitor badges.
      not:
        count_past_appearances: Count the earlier years in which an exhibitor came to the fair.
        scannerRentalTotal: How much a company owes the expo for hiring badge readers.
        expo_sales_contact: Name of the organiser's account manager who serves an exhibitor.
      asks: ["How many leads has {exhibitor_id} captured so far?", "My boss wants our lead count from the fair. We're exhibitor {exhibitor_id}."]
      answer: "Exhibitor {exhibitor_id} has captured {leads_scanned} leads."
    - takes: [stand_number, power_watts]
      gives: [power_order]
      writes: true
      as:
        order_stand_power: Order a power supply of some wattage for a trade fair stand.
        connectBoothElectricity: Has the expo's electricians run a mains line with the requested load to a booth.
        booth_power_hookup: Orders an electricity connection for an expo stand. State the wattage needed.
      not:
        rent_stand_loudspeakers: Rent loudspeakers of some wattage for a trade fair stand.
        reportBoothOverload: Logs for the safety officer the load at which an expo fuse blew.
        booth_heater_sale: Sells an exhibitor a portable fan heater to keep. State its wattage.
      asks: ["We need a power supply of {power_watts} W at stand {stand_number}.", "Order {power_watts} watts of electricity for {stand_number}, please."]
      answer: "A supply of {power_watts} W is ordered for {stand_number}, order {power_order}."
  chains:
    - calls: [get_exhibitor_stand, booth_square_metres]
      ask: "How much floor space does exhibitor {exhibitor_id} have?"
      answer: "Their stand, {stand_number}, covers {area_m2} square metres."
    - calls: [get_exhibitor_stand, order_stand_power]
      ask: "Exhibitor {exhibitor_id} here. Can you get a power connection of {power_watts} watts put in at our stand?"
      answer: "I've ordered {power_watts} W for stand {stand_number}. The order is {power_order}."
