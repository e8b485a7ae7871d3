# Model-written domains for the train split.
airline_bookings:
  values:
    record_locator: "??#??#"
    flight_no: "ZQ####"
    gate: "?##"
    eticket_no: "ET##########"
    meal: [vegan, gluten free, low salt, kosher, fruit platter]
    meal_request: "SSR-#####"
  tools:
    - takes: [record_locator]
      gives: [flight_no]
      as:
        get_booked_flight: Get the flight number on an airline booking.
        pnr_segment: Tells which service a passenger is ticketed to fly on.
        bookedFlightNumber: Returns the number of the flight a passenger has reserved. Needs the locator.
      not:
        get_booked_fare: Get the price paid for an airline booking.
        passenger_seat: Tells where in the cabin a traveller will sit.
        companionsOnItinerary: Returns who else is flying on the same ticket. Needs the locator.
      asks: ["Which flight am I on? Locator {record_locator}.", "flight no for {record_locator}"]
      answer: "Booking {record_locator} is on flight {flight_no}."
    - takes: [flight_no]
      gives: [gate]
      as:
        boarding_point: Says at which airport door passengers get on a plane.
        get_departure_gate: Look up the departure gate of a flight.
        flight_gate_lookup: Gate at which passengers board a given flight.
      not:
        boarding_sequence: Says in which order groups get on a plane.
        get_baggage_carousel: Look up the belt on which a flight's luggage arrives.
        departure_delay_lookup: Minutes by which an aircraft will leave the airport late.
      asks: ["What gate does {flight_no} leave from?", "gate {flight_no}?? running late"]
      answer: "Flight {flight_no} boards at gate {gate}."
    - takes: [eticket_no]
      gives: [record_locator]
      as:
        locator_for_eticket: Find the airline booking reference to which an e-ticket belongs.
        recoverPnr: Gives a flyer the six-character reservation code behind a travel document.
        eticket_booking_reference: Get the booking reference from the number of an airline e-ticket.
      not:
        taxes_for_eticket: Find the airport duties included in an airline e-ticket.
        holdLuggageLimit: Gives the kilos that a flyer's travel document lets them check in.
        air_miles_earned: Get the frequent flyer credit that a booking's ticket brings.
      asks: ["I've lost my booking reference. The e-ticket is {eticket_no}.", "PNR for {eticket_no}"]
      answer: "E-ticket {eticket_no} belongs to booking {record_locator}."
    - takes: [record_locator, meal]
      gives: [meal_request]
      writes: true
      as:
        request_special_meal: Request a special meal on an airline booking.
        setInflightCatering: Orders the dish a passenger is to be served on board.
        pnr_add_meal: Add a special in-flight meal to a passenger's booking.
      not:
        cancel_special_meal: Drop a meal request from an airline booking.
        rateInflightDish: Records a passenger's review of food eaten on board.
        lounge_preorder_food: Reserve a dish to eat in the airport before flying.
      asks: ["Can I get the {meal} meal on my flight? Booking {record_locator}.", "{record_locator}: order {meal} for the plane"]
      answer: "The {meal} meal is requested on {record_locator} under {meal_request}."
  chains:
    - calls: [locator_for_eticket, get_booked_flight, boarding_point]
      ask: "I'm at the airport and only have my e-ticket, {eticket_no}. Which gate do I go to?"
      answer: "Flight {flight_no} leaves from gate {gate}."
    - calls: [locator_for_eticket, request_special_meal]
      ask: "Order the {meal} meal for the booking with e-ticket {eticket_no}."
      answer: "It's requested on booking {record_locator} as {meal_request}."

hotel_front_desk:
  values:
    stay_ref: "HT-######"
    room_no: "R###"
    folio_total: 88.00..2750.00
    attendant: [Nadia Forsell, Emeka Brandt, Lucia Tamm, Joren Pike, Mei Castellan]
    towels: 2..8
    job_no: "HK#####"
    checkout_ref: "CO-?####"
  tools:
    - takes: [stay_ref]
      gives: [room_no]
      as:
        get_assigned_room: Get the room assigned to a hotel reservation.
        whereGuestSleeps: Gives the door number allotted to a lodger for their stay.
        hotel_room_for_stay: Find which room a hotel guest has for a stay.
      not:
        get_room_preferences: Get the pillow and floor wishes noted on a hotel reservation.
        whenGuestArrives: Gives the hour a lodger is expected at reception.
        hotel_nights_booked: Find how long a visitor is going to stay.
      asks: ["Which room is {stay_ref} in?", "room number for reservation {stay_ref}"]
      answer: "Reservation {stay_ref} is in room {room_no}."
    - takes: [stay_ref]
      gives: [folio_total]
      as:
        guest_running_bill: Adds up everything a lodger has run up so far.
        get_folio_total: Return the total of all charges on a hotel stay.
        hotelFolioTotal: Total of a hotel guest's bill so far. Covers room and extras.
      not:
        guest_deposit_held: Shows the security a lodger left at check-in.
        get_folio_address: Return the company to which a hotel stay is invoiced.
        minibarItemsTaken: Drinks and snacks a guest has had. Prices are not shown.
      asks: ["What's my bill up to? Stay {stay_ref}.", "folio total {stay_ref}"]
      answer: "The bill for {stay_ref} stands at {folio_total}."
    - takes: [room_no]
      gives: [attendant]
      as:
        room_attendant_today: Name the housekeeper who cleans a hotel room today.
        whoServicesSuite: Tells which member of staff is rostered to make up a guest's quarters.
        get_room_housekeeper: Get today's housekeeper for a hotel room.
      not:
        room_occupant_today: Name the guest who sleeps in a hotel room tonight.
        lastDeepClean: Tells when staff last shampooed the carpets in a guest's quarters.
        get_suite_linen_list: Get the sheets that housekeeping stocks for a suite.
      asks: ["Who's cleaning {room_no} today?", "I need the housekeeper responsible for room {room_no}."]
      answer: "{attendant} looks after {room_no} today."
    - takes: [room_no, towels]
      gives: [job_no]
      writes: true
      as:
        send_extra_towels: Have extra towels brought to a hotel room.
        deliverBathLinen: Dispatches housekeeping to a guest with more things to dry off with.
        housekeeping_towel_request: Ask housekeeping to take more towels to a guest's room.
      not:
        bill_missing_towels: Charge for towels that vanished from a hotel room.
        collectBathLinen: Dispatches a porter to take used washing away from a guest.
        housekeeping_pillow_request: Ask for more pillows to be taken up to a bed.
      asks: ["Could we have {towels} more towels in {room_no}?", "{towels} towels to {room_no}"]
      answer: "{towels} towels are on their way to {room_no}, job {job_no}."
    - takes: [stay_ref]
      gives: [checkout_ref]
      writes: true
      as:
        close_out_lodging: Ends a visit at reception and frees the accommodation.
        check_out_guest: Check a guest out of the hotel.
        expressCheckOut: Completes a hotel guest's departure. The stay is closed.
      not:
        prolong_lodging: Adds one night to a visit and keeps the accommodation.
        check_in_guest: Register a guest's arrival at the hotel.
        reissueKeyCard: Encodes a fresh key for a stay. The old one stops working.
      asks: ["We've left the keys on the desk, please check us out. {stay_ref}", "check out {stay_ref}"]
      answer: "Stay {stay_ref} is checked out, confirmation {checkout_ref}."
  chains:
    - calls: [get_assigned_room, send_extra_towels]
      ask: "The guests on {stay_ref} want {towels} extra towels."
      answer: "They'll be brought to {room_no} under job {job_no}."
    - calls: [get_assigned_room, room_attendant_today]
      ask: "I'd like to tip whoever does my room today. Who is it? My reservation is {stay_ref}."
      answer: "Room {room_no} is done by {attendant}."

rail_tickets:
  values:
    ticket_no: "RT########"
    train_no: "IC ####"
    platform: 10..24
    delay_min: 11..95
    seat_kind: [window, aisle, table, quiet zone, forward facing]
    seat_ref: "SR-??###"
  tools:
    - takes: [ticket_no]
      gives: [train_no]
      as:
        train_for_ticket: Find the train that a rail ticket is valid on.
        bookedRailService: Names the departure to which a traveller's fare is tied.
        get_ticket_train_number: Get the number of the train a traveller's ticket is for.
      not:
        class_for_ticket: Find whether a rail ticket is first or second class.
        railcardApplied: Names the concession by which a traveller's fare was reduced.
        get_exchange_fee: Get what it costs to swap to another train.
      asks: ["Which train is ticket {ticket_no} for?", "train number on {ticket_no}"]
      answer: "Ticket {ticket_no} is for train {train_no}."
    - takes: [train_no]
      gives: [platform]
      as:
        departure_track: Tells on which track of the station a rail service leaves.
        get_train_platform: Get the platform from which a train departs.
        trainPlatformLookup: Platform where a train leaves the station. Taken from the live board.
      not:
        departure_crowding: Tells how full a rail service is expected to be.
        get_train_operator: Get the company that runs a train.
        diningCarLookup: Position of the restaurant in a train. Counted from the front.
      asks: ["What platform for {train_no}?", "Where in the station do I catch {train_no}?"]
      answer: "{train_no} leaves from platform {platform}."
    - takes: [train_no]
      gives: [delay_min]
      as:
        get_train_delay: Return the current delay of a train in minutes.
        behindTimetable: Shows how late a rail service is running.
        train_minutes_late: How many minutes late a train is at present.
      not:
        get_train_length: Return the current number of carriages in a train.
        timetableValidity: Shows until which month a rail service keeps its schedule.
        station_dwell_minutes: How long a train is scheduled to wait at each stop.
      asks: ["How late is {train_no}?", "delay on {train_no} pls"]
      answer: "{train_no} is running {delay_min} minutes late."
    - takes: [train_no, seat_kind]
      gives: [seat_ref]
      writes: true
      as:
        reserve_train_seat: Reserve a seat of a preferred kind on a train.
        holdPlaceInCarriage: Secures somewhere to sit on a rail service, as the traveller likes it.
        train_seat_booking: Book a traveller a seat on a train. A preference is required.
      not:
        release_train_seat: Give up a reserved seat of some kind on a train.
        reportCarriageDamage: Logs torn upholstery in one part of a rail service.
        rail_inventory_close: Take a class of seats off sale. Only staff may do this.
      asks: ["Reserve me a seat on {train_no}, {seat_kind} if possible.", "{seat_kind} seat on {train_no} please"]
      answer: "Your {seat_kind} seat on {train_no} is reserved as {seat_ref}."
  chains:
    - calls: [train_for_ticket, get_train_delay]
      ask: "How far behind is my train? The ticket is {ticket_no}."
      answer: "{train_no} is {delay_min} minutes late."
    - calls: [train_for_ticket, reserve_train_seat]
      ask: "I have ticket {ticket_no} but nowhere to sit. Book me a {seat_kind} seat."
      answer: "You have a {seat_kind} seat on {train_no}, reservation {seat_ref}."

hire_car_desk:
  values:
    agreement_no: "RA-######"
    fleet_no: "FL####?"
    fuel_type: [unleaded petrol, diesel, battery electric, liquid gas, hydrogen]
    deposit_held: 150.00..1200.00
    driver_name: [Oskar Lindqvale, Fatima Rouhel, Denis Aldercott, Keiko Marsh, Bruno Saltieri]
    amendment_no: "AM#####"
  tools:
    - takes: [agreement_no]
      gives: [fleet_no]
      as:
        hired_vehicle_id: Identify the vehicle handed out under a hire agreement.
        getRentalCar: Gets which automobile a renter was given, by fleet number.
        vehicle_on_rental: Look up the fleet number of the vehicle on a rental agreement.
      not:
        hired_extras_list: List the accessories handed out under a hire agreement.
        getRentalAgent: Gets which clerk gave a renter the keys.
        vehicle_due_back: Look up the hour by which a car must be returned.
      asks: ["Which car went out on {agreement_no}?", "fleet no. on agreement {agreement_no}"]
      answer: "Agreement {agreement_no} has vehicle {fleet_no}."
    - takes: [fleet_no]
      gives: [fuel_type]
      as:
        whatToFillUpWith: Tells a renter what an automobile runs on.
        get_hire_car_fuel: Get the type of fuel that a hire car takes.
        fleet_fuel_type: Type of fuel or power that a rental car runs on.
      not:
        whatItCanTow: Tells a renter the heaviest trailer an automobile may pull.
        get_hire_car_gearbox: Get the type of transmission that a hire car has.
        fleet_tank_size: Litres of fuel that a rental vehicle can hold.
      asks: ["I'm at the pump, what does {fleet_no} take?", "fuel type {fleet_no}"]
      answer: "{fleet_no} runs on {fuel_type}."
    - takes: [agreement_no]
      gives: [deposit_held]
      as:
        get_rental_deposit: Get the security deposit held for a car rental.
        bondOnHire: Shows the sum blocked on a motorist's card as a guarantee.
        car_deposit_amount: Amount held as a deposit on a car hire. It is freed on return.
      not:
        get_rental_tolls: Get the road tolls run up during a car rental.
        licenceOnFile: Shows the driving permit a motorist presented at the hire desk.
        car_daily_tariff: Amount charged for each day of hire. Weekends may differ.
      asks: ["How big a deposit are you holding on {agreement_no}?", "What was blocked on my card as security for rental {agreement_no}?"]
      answer: "The deposit on {agreement_no} is {deposit_held}."
    - takes: [fleet_no, driver_name]
      gives: [amendment_no]
      writes: true
      as:
        add_second_driver: Add another named driver to a car that is on hire.
        authoriseMotorist: Permits one more person to take the wheel of a rented automobile.
        rental_driver_add: Register an additional person as a driver of a rental car.
      not:
        remove_second_driver: Strike a named driver from a car that is on hire.
        forwardSpeedingFine: Passes a penalty to the person who was at the wheel.
        rental_valet_assign: Pick the employee who is to wash a returned automobile.
      asks: ["{driver_name} wants to drive {fleet_no} too. Please add them.", "add driver {driver_name} to hire car {fleet_no}"]
      answer: "{driver_name} may now drive {fleet_no}; the amendment is {amendment_no}."
  chains:
    - calls: [hired_vehicle_id, whatToFillUpWith]
      ask: "What fuel goes in the car I rented on {agreement_no}?"
      answer: "Your car, {fleet_no}, takes {fuel_type}."
    - calls: [hired_vehicle_id, add_second_driver]
      ask: "Put {driver_name} down as an extra driver for the car on {agreement_no}."
      answer: "{driver_name} is added to {fleet_no} with amendment {amendment_no}."

lost_airline_luggage:
  values:
    bag_tag: "ZQ######"
    file_ref: "PIR-??###"
    tracing_agent: [Helga Strome, Idris Calloway, Paloma Verne, Anton Reske, Sunita Marlow]
    interim_allowance: 50..400
    bag_mark: [red ribbon, cracked wheel, yellow strap, panda sticker, taped handle]
    note_id: "NT#####"
    bag_weight: 8.20..31.90
  tools:
    - takes: [bag_tag]
      gives: [file_ref]
      as:
        find_lost_bag_report: Find the missing baggage report filed for a bag tag.
        irregularityFileFor: Gives the case the airline opened when a suitcase failed to arrive.
        missing_luggage_report: Returns the reference of the airline's report on a missing bag.
      not:
        find_bag_screening: Find the security scan result recorded for a bag tag.
        ownerOfSuitcase: Gives the passenger who handed a suitcase to the airline.
        luggage_fee_receipt: Returns the reference of the payment made to check a bag.
      asks: ["My bag {bag_tag} never came. What's the report number?", "lost bag file for tag {bag_tag}"]
      answer: "Bag {bag_tag} is covered by report {file_ref}."
    - takes: [file_ref]
      gives: [tracing_agent, interim_allowance]
      as:
        suitcase_case_support: Says who is hunting for a stray suitcase and what its owner may spend meanwhile.
        get_tracing_agent_allowance: Get the agent and the emergency allowance on a lost baggage report.
        lostBagAgentAndBudget: Returns who handles a lost bag report. Adds the allowance for essentials.
      not:
        suitcase_case_contents: Says what the owner declared was packed inside a stray suitcase.
        get_tracing_age: Get the days that have passed since a lost baggage report was opened.
        lostBagPhotos: Returns the pictures attached to an airline's tracing file. Newest come first.
      asks: ["Who's handling {file_ref}, and how much can I spend on essentials?", "agent and allowance on report {file_ref}"]
      answer: "{tracing_agent} handles {file_ref}, and you may spend up to {interim_allowance}."
    - takes: [bag_tag]
      gives: [bag_weight]
      as:
        get_bag_checkin_weight: Get what a bag weighed at airline check-in.
        scaleReadingAtDrop: Kilos recorded when the passenger handed over a suitcase.
        luggage_recorded_weight: The weight recorded for a piece of luggage at check-in.
      not:
        get_bag_checkin_desk: Get the counter at which the airline accepted a bag.
        containerAtLoading: Hold bin into which a passenger's suitcase was put.
        luggage_priority_code: The handling class recorded for a piece of baggage.
      asks: ["How much did {bag_tag} weigh when I checked it in?", "weight of bag {bag_tag}"]
      answer: "Bag {bag_tag} weighed {bag_weight} kg."
    - takes: [file_ref, bag_mark]
      gives: [note_id]
      writes: true
      as:
        add_bag_description: Add a distinguishing feature to a lost baggage report.
        noteSuitcaseTrait: Tells the airline's searchers one more thing to recognise a case by.
        tracing_add_feature: Append an identifying feature to the report on a missing bag.
      not:
        delete_bag_description: Erase a wrong detail from a lost baggage report.
        orderSuitcaseAccessory: Has the airline buy a passenger a new item for their case.
        tracing_print_poster: Print a notice about a missing bag for the staff room.
      asks: ["Forgot to say, my case has a {bag_mark}. Add that to {file_ref}.", "update {file_ref}: bag has {bag_mark}"]
      answer: "The {bag_mark} is noted on {file_ref} as {note_id}."
  chains:
    - calls: [find_lost_bag_report, suitcase_case_support]
      ask: "Bag {bag_tag} is still missing. Who is on it and what may I spend in the meantime?"
      answer: "{tracing_agent} is on report {file_ref}; your allowance is {interim_allowance}."
    - calls: [find_lost_bag_report, add_bag_description]
      ask: "Please add to the report for {bag_tag} that it has a {bag_mark}."
      answer: "I added it to {file_ref}, note {note_id}."

package_holidays:
  values:
    holiday_ref: "PH??####"
    resort_code: "RS-###"
    balance_due: 180.00..4200.00
    rep_name: [Carla Wendover, Milo Tarrant, Aisha Korvel, Stefan Oakes, Noor Halvard]
    excursion: [sunset jeep safari, cookery class, vineyard tour, canyon hike, balloon ride]
    voucher_no: "EXC-#####"
  tools:
    - takes: [holiday_ref]
      gives: [resort_code]
      as:
        get_holiday_resort: Get the resort booked in a package holiday.
        tripAccommodationCode: Identifies the property at which a tour operator's client will stay.
        package_resort_lookup: Returns the code of the resort where a package holiday is spent.
      not:
        get_holiday_board: Get the meal plan booked in a package holiday.
        tripPartySize: Counts the people that a tour operator's client is bringing.
        package_transfer_lookup: Returns the coach that meets holidaymakers at the airport.
      asks: ["Which resort did we book on {holiday_ref}?", "resort code for {holiday_ref}"]
      answer: "Holiday {holiday_ref} is at resort {resort_code}."
    - takes: [holiday_ref]
      gives: [balance_due]
      as:
        left_to_pay_on_trip: What a client still owes the tour operator before leaving.
        get_holiday_balance: Get the unpaid balance of a package holiday.
        holidayBalanceDue: Amount still unpaid on a package holiday. The deposit is already deducted.
      not:
        cost_to_cancel_trip: What the tour operator would keep if a client pulled out.
        get_holiday_discount: Get the early booking saving on a package holiday.
        depositPaidDate: Day on which the first instalment for a getaway arrived. Shown in local time.
      asks: ["How much is still to pay on {holiday_ref}?", "outstanding balance, holiday {holiday_ref}"]
      answer: "There is {balance_due} left to pay on {holiday_ref}."
    - takes: [resort_code]
      gives: [rep_name]
      as:
        get_resort_rep: Name the holiday rep stationed at a resort.
        onSiteHost: Tells who looks after the tour operator's clients at a property.
        resort_representative: The tour operator's representative for guests at a holiday resort.
      not:
        get_resort_chef: Name the head cook working at a holiday resort.
        onSiteKidsClub: Tells which ages the crèche at a property accepts.
        complex_guest_score: The mark that a tour operator's clients gave a resort.
      asks: ["Who's our rep at {resort_code}?", "Name of the holiday representative in resort {resort_code}?"]
      answer: "The rep at {resort_code} is {rep_name}."
    - takes: [resort_code, excursion]
      gives: [voucher_no]
      writes: true
      as:
        book_resort_excursion: Book a place on an excursion from a holiday resort.
        joinDayOut: Signs a tourist up for an outing offered by their hotel.
        excursion_reserve: Reserve a spot on an outing that a resort offers.
      not:
        cancel_resort_excursion: Give up a place on an excursion from a holiday resort.
        reviewDayOut: Publishes a tourist's opinion of an outing they went on.
        brochure_add_activity: Advertise a new outing on a hotel's page.
      asks: ["Book me on the {excursion} at {resort_code}.", "we're at {resort_code} and fancy the {excursion}, sign me up"]
      answer: "You're on the {excursion}. Show voucher {voucher_no}."
  chains:
    - calls: [get_holiday_resort, get_resort_rep]
      ask: "Who will be our rep on holiday {holiday_ref}?"
      answer: "At {resort_code} your rep is {rep_name}."
    - calls: [get_holiday_resort, book_resort_excursion]
      ask: "Get me a place on the {excursion} at the resort from booking {holiday_ref}."
      answer: "The {excursion} from {resort_code} is booked, voucher {voucher_no}."

campsite_pitches:
  values:
    camper_ref: "CP-#####"
    pitch_no: "P-?##"
    hookup_amps: 10..32
    barrier_code: "#####?"
    bundles: 2..9
    wood_order: "FW####"
  tools:
    - takes: [camper_ref]
      gives: [pitch_no]
      as:
        get_campsite_booking_pitch: Get the pitch allocated to a campsite booking.
        tentPlotFor: Says which plot a party should set up on at the campground.
        allocated_pitch_number: Number of the pitch a camper has been given on the campsite.
      not:
        get_camping_nights: Get the length of stay of a campsite booking.
        tentSizeDeclared: Says how large a shelter a party is bringing to the campground.
        allocated_shower_tokens: Number of washroom tokens a camper has been given.
      asks: ["Which pitch is ours? Booking {camper_ref}", "pitch for {camper_ref}"]
      answer: "Booking {camper_ref} has pitch {pitch_no}."
    - takes: [pitch_no]
      gives: [hookup_amps]
      as:
        plot_power_rating: How much current a caravan can draw at a campground plot.
        get_pitch_hookup_amps: Get the amperage of the electric hook-up on a campsite pitch.
        pitchElectricAmps: Amps supplied by a pitch's electric post. Applies to tents and caravans.
      not:
        plot_shade_rating: How much tree cover a caravan gets at a campground plot.
        get_pitch_surface: Get whether a campsite pitch is grass or gravel.
        electricTariffPerNight: Price of using a plot's power post. Applies to tents and caravans.
      asks: ["How many amps is the hook-up on {pitch_no}?", "Will my kettle trip {pitch_no}? What's the supply rated at?"]
      answer: "The hook-up on {pitch_no} supplies {hookup_amps} amps."
    - takes: [camper_ref]
      gives: [barrier_code]
      as:
        campsite_barrier_code: Return the code that opens the campsite barrier for a booking.
        entranceKeypadPin: Gives a party the digits to drive in through the campground gate.
        get_camp_gate_code: Get a camper's code for the barrier at the entrance.
      not:
        campsite_wifi_code: Return the wireless password issued for a campsite booking.
        entranceCurfew: Gives the hour after which a party may not drive in.
        get_camp_vehicle_plate: Get the registration that a camper gave at reception.
      asks: ["We're stuck at the barrier, what's the code for {camper_ref}?", "gate code {camper_ref}"]
      answer: "The barrier code for {camper_ref} is {barrier_code}."
    - takes: [pitch_no, bundles]
      gives: [wood_order]
      writes: true
      as:
        order_firewood: Order bundles of firewood to a campsite pitch.
        bringLogsToPlot: Has the warden drop off fuel for a campfire at a tent.
        firewood_order_create: Get bundles of logs delivered to a camper's pitch.
      not:
        order_straw_bales: Order bales to sit on to a campsite pitch.
        takeLogsBack: Has the warden collect and refund unburnt fuel from a tent.
        camp_ice_delivery: Get bags of ice delivered to a camper's cool box.
      asks: ["{bundles} bundles of firewood to {pitch_no}, please.", "Can someone bring us logs? {bundles} bundles, we're on {pitch_no}."]
      answer: "{bundles} bundles are coming to {pitch_no} under order {wood_order}."
  chains:
    - calls: [get_campsite_booking_pitch, plot_power_rating]
      ask: "What amperage will we have on the pitch for booking {camper_ref}?"
      answer: "Pitch {pitch_no} has a {hookup_amps} amp hook-up."
    - calls: [get_campsite_booking_pitch, order_firewood]
      ask: "Have {bundles} bundles of wood waiting at our pitch. The booking is {camper_ref}."
      answer: "Order {wood_order} will be left at {pitch_no}."
