# Model-written domains for the train split.

street_trading_permits:
  values:
    application_no: "APP-######"
    permit_no: "STP/####/??"
    days_valid: 12..360
    annual_fee: 85.00..1250.00
    months: 10..24
    renewal_ref: "RNW-#####"
  tools:
    - takes: [application_no]
      gives: [permit_no]
      as:
        permit_from_application: Find the street trading permit that was issued for an application.
        vendorLicenceGranted: Gives the number of the stall authorisation that resulted from a request to the council.
        issued_permit_number: Returns the number of the street vendor permit granted on an application.
      not:
        permit_application_papers: Find the documents that were attached to a street trading application.
        vendorCaseOfficer: Gives the name of the council clerk handling a request for a stall.
        neighbour_objection_count: Returns the number of protests lodged against a street vendor's application.
      asks:
        - "Which permit came out of application {application_no}?"
        - "permit number for {application_no}"
      answer: "Application {application_no} led to permit {permit_no}."
    - takes: [permit_no]
      gives: [days_valid]
      as:
        stall_licence_countdown: How much longer a vendor's council authorisation lasts before it lapses.
        getPermitDaysLeft: Get the days of validity left on a street trading permit.
        permit_days_to_expiry: Days left before a street vendor's permit lapses. Today is included.
      not:
        stall_goods_allowed: What a vendor's council authorisation lets them sell.
        getPermitTradingDays: Get the weekdays on which a street permit lets its holder trade.
        permit_warning_letters: Notices sent to a street vendor for breaking conditions. Withdrawn ones are included.
      asks:
        - "How many days are left on permit {permit_no}?"
        - "how long till {permit_no} runs out"
      answer: "Permit {permit_no} is valid for another {days_valid} days."
    - takes: [permit_no]
      gives: [annual_fee]
      as:
        trading_permit_fee: Yearly fee for a street trading permit.
        stallLicenceCharge: What the council bills a vendor per annum for the right to sell.
        annual_permit_charge: What a street vendor pays the council each year for a permit.
      not:
        trading_permit_holder: Business in whose name a street permit stands.
        stallFootprintLimit: What area of pavement the council lets a vendor occupy.
        annual_hygiene_score: What council inspectors awarded the food stall on a permit this year.
      asks:
        - "What's the yearly fee on {permit_no}?"
        - "cost per year, street trading permit {permit_no}"
      answer: "Permit {permit_no} costs {annual_fee} a year."
    - takes: [permit_no, months]
      gives: [renewal_ref]
      writes: true
      as:
        renew_trading_permit: Renew a street trading permit for a number of months.
        prolongStallLicence: Pushes back the end of a vendor's council authorisation by a chosen period.
        extend_trading_permit: Prolongs a street vendor's permit by a chosen number of months.
      not:
        suspend_trading_permit: Bar a street permit from use for a number of months.
        spreadVendorPayments: Splits what a stallholder owes the council into instalments over a chosen period.
        add_stall_assistant: Lets a helper work under a street vendor's permit for some months.
      asks:
        - "Renew {permit_no} for {months} months."
        - "I'd like another {months} months on my stall permit, {permit_no}."
      answer: "Permit {permit_no} is renewed for {months} months, reference {renewal_ref}."
  chains:
    - calls: [permit_from_application, stall_licence_countdown]
      ask: "How many days remain on the permit I got from application {application_no}?"
      answer: "Permit {permit_no} has {days_valid} days left."
    - calls: [permit_from_application, renew_trading_permit]
      ask: "Renew the permit issued under {application_no} for {months} more months."
      answer: "I've renewed {permit_no} for {months} months under {renewal_ref}."

city_parking:
  values:
    number_plate: "??##-???"
    notice_no: "PCN########"
    fine_amount: 25.00..130.00
    car_park: [Corn Exchange, Riverside Deck, Market Cross, Abbey Yard, Station West]
    free_bays: 10..460
    stay_minutes: 30..240
    stay_ref: "PK-######"
    payment_ref: "PAY-#######"
  tools:
    - takes: [number_plate]
      gives: [notice_no]
      as:
        find_parking_ticket: Find the unpaid parking ticket issued to a vehicle.
        openPenaltyByReg: Gives the number of the outstanding notice that a warden left on a car.
        unpaid_parking_penalty: Looks up the outstanding parking notice issued against a number plate.
      not:
        find_parking_permit: Find the resident's pass that is linked to a vehicle.
        towPoundByReg: Gives the yard to which a warden had a car removed.
        past_parking_stays: Looks up the paid sessions recorded against a number plate.
      asks:
        - "Which unpaid parking ticket is on {number_plate}?"
        - "lost the ticket from my windscreen, plate {number_plate}, what's its number"
      answer: "Vehicle {number_plate} has unpaid ticket {notice_no}."
    - takes: [notice_no]
      gives: [fine_amount]
      as:
        penalty_sum_due: What a motorist currently owes on a warden's notice.
        getParkingFineAmount: Get the amount to pay on a parking ticket.
        parking_fine_due: Amount currently owed on a parking penalty notice. Surcharges are included.
      not:
        penalty_photo_evidence: What a warden's camera captured when a notice was written.
        getParkingFineReason: Get the offence stated on a parking ticket.
        appeal_window_left: Days remaining to contest a parking penalty notice. Weekends are included.
      asks:
        - "How much is ticket {notice_no}?"
        - "what do I owe on {notice_no}"
      answer: "Ticket {notice_no} stands at {fine_amount}."
    - takes: [car_park]
      gives: [free_bays]
      as:
        car_park_free_spaces: Count the free spaces in a city car park right now.
        garageLiveVacancy: Tells motorists how many bays stand empty at a municipal facility.
        empty_parking_spaces: How many bays are free in a city car park at the moment.
      not:
        car_park_height_limit: Tallest vehicle that can enter a city car park.
        garageHourlyTariff: Tells motorists what sixty minutes cost at a municipal facility.
        parking_bay_width: How broad the spaces are in a city garage.
      asks:
        - "How many spaces are free at {car_park}?"
        - "is {car_park} full? how many bays left"
      answer: "{car_park} has {free_bays} free spaces."
    - takes: [number_plate, car_park, stay_minutes]
      gives: [stay_ref]
      writes: true
      as:
        start_parking_session: Start a paid parking session for a vehicle in a car park.
        buyGarageTime: Purchases a stay of some minutes at a municipal facility for one registration.
        buy_parking_time: Pays for a vehicle to stay some minutes in a city car park.
      not:
        refund_parking_session: Give back a vehicle's unused minutes in a car park.
        reportBayOverstay: Tells wardens that a registration has exceeded its time at a municipal facility.
        parking_return_reminder: Alerts the driver of a vehicle in a car park after some minutes.
      asks:
        - "Park {number_plate} at {car_park} for {stay_minutes} minutes."
        - "{stay_minutes} mins at {car_park} please, reg {number_plate}"
      answer: "{number_plate} is paid for {stay_minutes} minutes at {car_park}, session {stay_ref}."
    - takes: [notice_no]
      gives: [payment_ref]
      writes: true
      as:
        pay_parking_ticket: Pay a parking ticket in full with the saved card.
        settlePenaltyNotice: Clears what a motorist owes on a warden's fine. The stored payment method is charged.
        settle_parking_fine: Pays off a parking penalty in full from the motorist's stored card.
      not:
        contest_parking_ticket: Ask the council to overturn a parking ticket.
        deferWardenCharge: Gives a motorist another month before a penalty falls due. No interest is added.
        resend_fine_letter: Posts the motorist a full copy of a parking penalty.
      asks:
        - "Just pay {notice_no}."
        - "Fine, I give up. Settle ticket {notice_no} with my saved card."
      answer: "Ticket {notice_no} is paid, receipt {payment_ref}."
  chains:
    - calls: [find_parking_ticket, penalty_sum_due]
      ask: "How much is the unpaid parking fine on {number_plate}?"
      answer: "Ticket {notice_no} stands at {fine_amount}."
    - calls: [find_parking_ticket, pay_parking_ticket]
      ask: "Pay off the outstanding ticket on my car, {number_plate}."
      answer: "I've paid {notice_no}; the receipt is {payment_ref}."

bus_transit:
  values:
    travel_card: "TC-#########"
    trip_id: "TRP######"
    fare_paid: 1.20..6.80
    bus_no: "BUS-####"
    seats_free: 10..62
    lost_item: [black umbrella, blue rucksack, reading glasses, wool scarf, house keys]
    lost_ref: "LP-######"
  tools:
    - takes: [travel_card]
      gives: [trip_id]
      as:
        last_bus_trip: Find the last bus trip taken with a travel card.
        newestTapJourney: Gives the ID of the most recent ride that a transit pass was touched in for.
        card_last_journey: Returns the most recent bus ride made with a travel card.
      not:
        last_card_reload: Find when money was last put on a bus travel card.
        transitConcessionType: Gives the discount group, such as senior, that a rider's pass belongs to.
        card_weekly_cap: Returns the most that bus rides can cost a travel card in seven days.
      asks:
        - "What was the last trip on card {travel_card}?"
        - "most recent bus ride for {travel_card}"
      answer: "The last trip on {travel_card} was {trip_id}."
    - takes: [trip_id]
      gives: [bus_no, fare_paid]
      as:
        transit_ride_receipt: Shows which vehicle carried a passenger on a journey and what they were charged.
        getTripBusAndFare: Get the bus used for a trip and the fare paid.
        ride_bus_and_fare: Returns the bus that ran a passenger's trip. Also gives the fare charged.
      not:
        transit_delay_cause: Shows why a passenger's journey ran late and who was responsible.
        getTripCarbonSaved: Get the emissions avoided by making a trip by bus.
        ride_inspection_log: Returns any ticket checks made during a bus trip. Also gives the inspector.
      asks:
        - "Which bus was trip {trip_id} on and what did it cost?"
        - "vehicle + fare for {trip_id}"
      answer: "Trip {trip_id} was on {bus_no} and cost {fare_paid}."
    - takes: [bus_no]
      gives: [seats_free]
      as:
        bus_seats_free: Number of free seats on a city bus right now.
        onboardRoomLeft: Tells how many more passengers could sit down in a transit vehicle at present.
        empty_bus_seats: How many seats are empty on a bus at present.
      not:
        bus_ramp_type: Kind of wheelchair access fitted to a city bus.
        onboardCabinWarmth: Tells how hot it is for passengers inside a transit vehicle at present.
        bus_driver_on_duty: Who is at the wheel of a bus at present.
      asks:
        - "How many seats are free on {bus_no}?"
        - "will I get a seat on {bus_no}? how many are empty"
      answer: "{bus_no} has {seats_free} free seats."
    - takes: [bus_no, lost_item]
      gives: [lost_ref]
      writes: true
      as:
        report_lost_on_bus: Report an item that a passenger lost on a bus.
        missingBelongingsClaim: Opens a search for something that a rider left behind in a transit vehicle.
        lost_belongings_report: Files a passenger's report of an item left behind on a bus.
      not:
        report_theft_on_bus: Tell transit police that a pickpocket took an item on a bus.
        disposeUnclaimedGoods: Throws out something that was found in a transit vehicle and never collected.
        damaged_item_claim: Seeks compensation for a passenger's property crushed by a bus door.
      asks:
        - "I left my {lost_item} on {bus_no}."
        - "lost property report: {lost_item}, bus {bus_no}"
      answer: "I've reported your {lost_item} as lost, reference {lost_ref}."
  chains:
    - calls: [last_bus_trip, transit_ride_receipt]
      ask: "What fare was I charged on my last ride, and which bus was it? Card {travel_card}."
      answer: "You paid {fare_paid} on {bus_no}."
    - calls: [last_bus_trip, transit_ride_receipt, report_lost_on_bus]
      ask: "I forgot my {lost_item} on the last bus I took with card {travel_card}. Please report it."
      answer: "I've reported the {lost_item} lost on {bus_no}, reference {lost_ref}."

local_elections:
  values:
    voter_no: "VR-########"
    precinct_id: "PCT-###?"
    turnout_pct: 28.50..81.90
    leading_candidate: [Imre Valdane, Tessa Quillon, Obi Farrowby, Lena Marsk, Davor Hallin]
    lead_votes: 14..2600
    ballot_count: 50..900
    supply_ref: "BAL-#####"
  tools:
    - takes: [voter_no]
      gives: [precinct_id]
      as:
        get_voter_precinct: Get the precinct in which a voter is registered.
        electoralRollDivision: Shows which polling district an elector has been entered under.
        voter_polling_district: Looks up the election precinct that a registered voter belongs to.
      not:
        get_voter_proxy: Get the person who may cast a ballot for a registered voter.
        postalBallotProgress: Shows whether an elector's mailed envelope has been received.
        voter_enrolment_year: Looks up when someone first joined the election register.
      asks:
        - "Which precinct is voter {voter_no} in?"
        - "my voter number is {voter_no}, what's my precinct"
      answer: "Voter {voter_no} is in precinct {precinct_id}."
    - takes: [precinct_id]
      gives: [turnout_pct]
      as:
        polling_participation: Share of a district's electors who have cast a ballot.
        getPrecinctTurnout: Get the voter turnout in an election precinct, in percent.
        precinct_voter_turnout: Percentage of a precinct's voters who have cast a ballot. Postal votes count too.
      not:
        polling_spoilt_papers: Share of a district's ballots that were rejected as invalid.
        getPrecinctClerks: Get the officials who are staffing an election precinct.
        registered_voter_total: Number of people on a precinct's roll. Overseas electors count too.
      asks:
        - "What's turnout in {precinct_id}?"
        - "% who voted, precinct {precinct_id}"
      answer: "Turnout in {precinct_id} is {turnout_pct}%."
    - takes: [precinct_id]
      gives: [leading_candidate, lead_votes]
      as:
        precinct_front_runner: Get the candidate leading the count in a precinct, and their margin.
        tallyWhoIsAhead: Says which contender has most ballots so far in a polling district, and by how many.
        precinct_count_leader: Names the candidate ahead in a precinct's election count, with the margin in votes.
      not:
        precinct_ballot_order: Get the sequence in which candidates are printed for a precinct.
        tallyObserverRoster: Says which party agents may watch the count in a polling district.
        referendum_question_text: Gives the wording of the local measure put to a precinct's voters.
      asks:
        - "Who's ahead in {precinct_id}, and by how much?"
        - "leader and margin {precinct_id}"
      answer: "{leading_candidate} leads in {precinct_id} by {lead_votes} votes."
    - takes: [precinct_id, ballot_count]
      gives: [supply_ref]
      writes: true
      as:
        send_blank_ballots: Send a number of blank ballots to an election precinct.
        resupplyPollingPapers: Has more unmarked voting slips delivered to a district that is running short.
        resupply_precinct_ballots: Orders extra blank voting papers delivered to a precinct.
      not:
        void_blank_ballots: Cancel a number of misprinted papers at an election precinct.
        auditRandomSample: Has some marked voting slips from a polling district recounted by hand.
        certify_precinct_total: Signs off the final number of papers cast in an election district.
      asks:
        - "{precinct_id} is running out, send {ballot_count} more ballots."
        - "need {ballot_count} blank ballots at {precinct_id} asap"
      answer: "{ballot_count} ballots are on their way to {precinct_id}, reference {supply_ref}."
  chains:
    - calls: [get_voter_precinct, polling_participation]
      ask: "What's the turnout in my precinct? Voter number {voter_no}."
      answer: "Turnout in {precinct_id} is {turnout_pct}%."
    - calls: [get_voter_precinct, precinct_front_runner]
      ask: "Who leads the count in voter {voter_no}'s precinct, and by how many votes?"
      answer: "{leading_candidate} leads {precinct_id} by {lead_votes} votes."

weather_service:
  values:
    warning_id: "WRN-#####"
    station_id: "WX-???#"
    gust_kmh: 22..148
    rain_mm: 0.40..86.00
    past_hours: 12..72
    threshold_kmh: 50..120
    alert_ref: "SUBS-#####"
  tools:
    - takes: [warning_id]
      gives: [station_id]
      as:
        warning_trigger_station: Find the weather station whose readings triggered a warning.
        metAdvisorySource: Identifies the observing post behind a storm bulletin being issued.
        weather_warning_source: Tells which observing station set off a weather warning.
      not:
        warning_colour_level: Find whether a weather warning is yellow, amber or red.
        metBulletinAuthor: Identifies the forecaster who wrote a storm advisory.
        weather_safety_advice: Tells what the public should do during a warning.
      asks:
        - "Which station triggered warning {warning_id}?"
        - "source station of {warning_id}"
      answer: "Warning {warning_id} was triggered by station {station_id}."
    - takes: [station_id]
      gives: [gust_kmh]
      as:
        anemometer_daily_max: Fastest burst of moving air that an observing post has clocked since midnight.
        getPeakWindGust: Get today's strongest wind gust at a weather station.
        max_wind_gust_today: Fastest gust a weather station has measured since midnight. Given in kilometres per hour.
      not:
        thermometer_daily_max: Warmest air that an observing post has clocked since midnight.
        getWindDirection: Get the quarter from which it is blowing at a weather station.
        gust_outlook_tomorrow: Wind that a station is forecast to see next day. Given on the Beaufort scale.
      asks:
        - "Strongest gust at {station_id} today?"
        - "how hard has the wind gusted at station {station_id} today"
      answer: "The peak gust at {station_id} today was {gust_kmh} km/h."
    - takes: [station_id, past_hours]
      gives: [rain_mm]
      as:
        station_rainfall_total: Rain that fell at a weather station over the past hours.
        precipAccumulation: Millimetres collected in an observing post's gauge during a recent period.
        recent_rainfall_total: Millimetres of rain a weather station collected over a recent number of hours.
      not:
        station_sunshine_total: Bright spells logged at a weather station over the past hours.
        barometerTendency: Rise or fall in pressure at an observing post during a recent period.
        rain_gauge_downtime: Minutes for which a weather station's sensor was offline in recent hours.
      asks:
        - "How much rain has {station_id} had in the last {past_hours} hours?"
        - "{past_hours}h rainfall, {station_id}"
      answer: "{station_id} had {rain_mm} mm in the last {past_hours} hours."
    - takes: [station_id, threshold_kmh]
      gives: [alert_ref]
      writes: true
      as:
        subscribe_wind_alert: Subscribe to an alert when wind at a weather station exceeds a speed.
        notifyOnGale: Arranges a message for whenever an observing post's gusts pass a chosen limit.
        create_wind_speed_alert: Sends the user a message whenever a weather station's wind passes a chosen speed.
      not:
        remove_wind_alert: Stop the messages set up for a speed at a weather station.
        flagFaultyAnemometer: Tells the met office that an observing post's reading of some speed looks wrong.
        submit_manual_wind_reading: Enters a speed that a volunteer measured by hand at a weather station.
      asks:
        - "Warn me if the wind at {station_id} goes over {threshold_kmh} km/h."
        - "wind alert for {station_id} above {threshold_kmh}"
      answer: "You'll be alerted above {threshold_kmh} km/h at {station_id}, subscription {alert_ref}."
  chains:
    - calls: [warning_trigger_station, anemometer_daily_max]
      ask: "What was today's top gust at the station that triggered {warning_id}?"
      answer: "Station {station_id} recorded {gust_kmh} km/h."
    - calls: [warning_trigger_station, station_rainfall_total]
      ask: "How much rain fell in the last {past_hours} hours at the station behind warning {warning_id}?"
      answer: "Station {station_id} had {rain_mm} mm."

street_lighting:
  values:
    report_no: "SLR-######"
    column_id: "LC-?#####"
    lamp_model: [Aurel Mini, Corvo Wide, Lumen Arc, Vesta Heritage, Nimbus Slim]
    wattage: 18..180
    brightness_pct: 20..95
    dimming_ref: "DIM-#####"
  tools:
    - takes: [report_no]
      gives: [column_id]
      as:
        streetlight_in_report: Find the streetlight that a resident's fault report is about.
        complaintLampPost: Identifies the lighting column named in a citizen's message to the council.
        reported_lamp_post: Tells which streetlight column a resident's fault report concerns.
      not:
        streetlight_report_stage: Find how far the repair of a resident's reported fault has got.
        complaintSenderDetails: Identifies the citizen who wrote to the council about dark lighting.
        duplicate_lamp_reports: Tells how many other residents raised the same streetlight fault.
      asks:
        - "Which light is report {report_no} about?"
        - "column id on {report_no}"
      answer: "Report {report_no} is about streetlight {column_id}."
    - takes: [column_id]
      gives: [lamp_model]
      as:
        luminaire_fitted: Names the type of lantern mounted on a council lighting post.
        getStreetlightModel: Get the model of lamp installed on a streetlight.
        streetlight_lantern_model: Names the model of lantern fitted to a streetlight column.
      not:
        post_corrosion_survey: Describes the rust found at the foot of a council lighting column.
        getStreetlightHeight: Get how tall the pole of a streetlight is.
        lantern_switch_on_time: Gives the hour at which a streetlight comes on tonight.
      asks:
        - "What lamp is on {column_id}?"
        - "lantern model for streetlight {column_id}"
      answer: "Streetlight {column_id} has the {lamp_model}."
    - takes: [lamp_model]
      gives: [wattage]
      as:
        street_lamp_wattage: Wattage of a model of street lamp.
        lanternPowerDraw: How much electricity a type of road luminaire consumes when fully on.
        lamp_power_rating: Watts that a model of street lantern consumes. Applies at full brightness.
      not:
        street_lamp_lifespan: Expected years of service from a model of street lamp.
        luminaireColourTone: How warm or cold the glow from a type of road lantern looks.
        lamp_purchase_price: What the council pays for a model of street lantern. Applies to bulk orders.
      asks:
        - "How many watts is the {lamp_model}?"
        - "{lamp_model} wattage"
      answer: "The {lamp_model} draws {wattage} watts."
    - takes: [column_id, brightness_pct]
      gives: [dimming_ref]
      writes: true
      as:
        dim_streetlight: Dim a streetlight to a percentage of full brightness.
        luminaireOutputLevel: Changes how strongly the lantern on a council post shines at night.
        set_streetlight_brightness: Changes a streetlight's output to a percentage of its full level.
      not:
        log_streetlight_fading: Note that an ageing streetlight was measured at a percentage of its original glow.
        columnRepairProgress: Updates how much of the work on a council lighting post is complete.
        set_lamp_failure_alarm: Alerts engineers whenever a streetlight's current falls below a percentage of normal.
      asks:
        - "Dim {column_id} to {brightness_pct}%."
        - "{column_id} shines into my bedroom, turn it down to {brightness_pct} percent"
      answer: "Streetlight {column_id} is set to {brightness_pct}%, change {dimming_ref}."
  chains:
    - calls: [streetlight_in_report, luminaire_fitted, street_lamp_wattage]
      ask: "What wattage is the lamp on the streetlight in report {report_no}?"
      answer: "{column_id} has the {lamp_model}, which draws {wattage} watts."
    - calls: [streetlight_in_report, dim_streetlight]
      ask: "Set the light from complaint {report_no} to {brightness_pct}% brightness."
      answer: "I've set {column_id} to {brightness_pct}%, reference {dimming_ref}."

passport_office:
  values:
    applicant_id: "CIT-#######"
    case_ref: "PPA########"
    weeks_left: 10..16
    document_type: [adult passport, child passport, identity card, emergency passport, frequent traveller passport]
    document_fee: 32.00..210.00
    upgrade_ref: "FT-######"
  tools:
    - takes: [applicant_id]
      gives: [case_ref]
      as:
        find_passport_application: Find a citizen's open passport application.
        pendingTravelDocumentCase: Gives the file number of the request that a person has in progress.
        open_passport_case: Returns the reference of the passport application a citizen has in progress.
      not:
        find_expired_passports: Find the old booklets that a citizen once held.
        biometricsOnRecord: Gives the fingerprints and photo stored for a person's travel document.
        passport_name_history: Returns the former surnames that a citizen has travelled under.
      asks:
        - "What's the reference of {applicant_id}'s passport application?"
        - "I applied for a passport but lost the case number. My ID is {applicant_id}."
      answer: "The open application for {applicant_id} is {case_ref}."
    - takes: [case_ref]
      gives: [weeks_left]
      as:
        travel_document_eta: How long a person must still wait until their booklet is issued.
        getPassportWaitWeeks: Get the weeks remaining until a passport application is completed.
        passport_issue_eta: Weeks a citizen must still wait for a passport application. This is an estimate.
      not:
        travel_document_courier: Which carrier will bring a person's booklet once it is issued.
        getPassportPhotoVerdict: Get the examiner's opinion of the picture in a passport application.
        countersignatory_on_case: Person who vouched for a citizen's passport application. This is confidential.
      asks:
        - "How many more weeks for application {case_ref}?"
        - "still no passport, how long will {case_ref} take"
      answer: "Application {case_ref} should take another {weeks_left} weeks."
    - takes: [document_type]
      gives: [document_fee]
      as:
        passport_office_fee: Fee that the passport office charges for a type of document.
        identityPaperPrice: What citizens pay the government to be issued one kind of credential.
        passport_document_price: What the passport office charges to issue one kind of document.
      not:
        passport_office_checklist: Evidence that must accompany a request for a type of document.
        credentialLifespan: How many years one kind of government identity paper stays valid.
        document_page_count: How many leaves the passport office binds into one kind of booklet.
      asks:
        - "What's the fee for the {document_type}?"
        - "{document_type} price"
      answer: "The {document_type} costs {document_fee}."
    - takes: [case_ref]
      gives: [upgrade_ref]
      writes: true
      as:
        fast_track_passport: Upgrade a passport application to fast-track processing.
        expediteTravelDocument: Moves a person's pending request into the urgent lane so it is issued sooner.
        expedite_passport_case: Moves a passport application into urgent processing. It is then issued sooner.
      not:
        withdraw_passport_case: End a passport application at the citizen's wish.
        upgradeBookletPages: Switches a person's pending travel document to the thicker edition.
        flag_passport_fraud: Moves an application to the investigations team. Processing then stops.
      asks:
        - "I fly soon, please fast-track {case_ref}."
        - "make {case_ref} urgent"
      answer: "Application {case_ref} is now fast-tracked, reference {upgrade_ref}."
  chains:
    - calls: [find_passport_application, travel_document_eta]
      ask: "How many weeks until my passport is ready? My ID is {applicant_id}."
      answer: "Application {case_ref} should take another {weeks_left} weeks."
    - calls: [find_passport_application, fast_track_passport]
      ask: "Speed up the passport application that {applicant_id} has open."
      answer: "I've fast-tracked {case_ref} under {upgrade_ref}."
