# Model-written domains for tests of the code.
car_rental:
  values:
    booking_ref: "BK-#####"
    plate: "??-####"
    mileage_km: 1000..90000
    branch: [Lyon Part-Dieu, Porto Airport, Graz Centre, Leeds Station, Turku Harbour]
    extra_days: 2..14
    confirmation: "EXT#####"
  tools:
    - takes: [booking_ref]
      gives: [plate]
      as:
        get_booked_car: Get the number plate of the car assigned to a rental booking.
        vehicle_for_reservation: Shows which vehicle a customer will drive under a hire agreement.
        allocationLookup: Given a hire reference, returns the registration of the allocated automobile.
      not:
        get_booked_car_seats: Get the child seats that were ordered with a rental booking.
        reservation_pickup_time: Shows when a customer is due to collect the keys under a hire agreement.
        voidAllocation: Given a hire reference, releases the allocated automobile for other customers.
      asks: ["Which car do I get on booking {booking_ref}?", "plate for {booking_ref} please"]
      answer: "Booking {booking_ref} has the car with plate {plate}."
    - takes: [plate]
      gives: [mileage_km]
      as:
        get_car_mileage: Get the mileage of a rental car.
        odometer_reading: Shows how far a hire vehicle has been driven.
        distanceTravelled: Returns the kilometres that a fleet automobile has covered.
      not:
        get_car_colour: Get the colour of a rental car.
        fuel_reading: Shows how full the tank of a hire vehicle is.
        distanceAllowance: Returns the daily kilometres included with a fleet automobile.
      asks: ["How many km are on {plate}?", "mileage of {plate}"]
      answer: "{plate} has done {mileage_km} km."
    - takes: [booking_ref]
      gives: [branch]
      as:
        get_return_branch: Get the branch to which a rental booking's car goes back.
        dropoff_site: Shows where a hire vehicle must be handed in.
        handbackDepot: Returns the depot at which an automobile hire ends.
      not:
        get_return_fee: Get the fee for bringing a rental booking's car back late.
        dropoff_hour: Shows when a hire vehicle must be handed in.
        handbackChecklist: Returns what is inspected when an automobile hire ends.
      asks: ["Where do I return the car on {booking_ref}?", "return branch of {booking_ref}"]
      answer: "The car goes back to {branch}."
    - takes: [booking_ref, extra_days]
      gives: [confirmation]
      writes: true
      as:
        extend_car_booking: Extend a rental booking by some days.
        prolong_hire: Lets a customer keep the hire vehicle for longer.
        postponeHandback: Moves the end of an automobile hire to a later date.
      not:
        shorten_car_booking: Shorten a rental booking by some days.
        insure_hire: Buys a customer cover for the hire vehicle for longer.
        postponePickup: Moves the start of an automobile hire to a later date.
      asks: ["Please extend {booking_ref} by {extra_days} days.", "add {extra_days} days to {booking_ref}"]
      answer: "I've extended {booking_ref} by {extra_days} days. Your confirmation is {confirmation}."
  chains:
    - calls: [get_booked_car, get_car_mileage]
      ask: "How far has the car on booking {booking_ref} been driven?"
      answer: "The car, {plate}, has done {mileage_km} km."
    - calls: [get_booked_car, get_car_mileage]
      ask: "Is the car for {booking_ref} old? Tell me its mileage."
      answer: "It has done {mileage_km} km."
boat_yard:
  values:
    hull_id: "H###-??"
    berth_no: "B-###"
    monthly_fee: 90.00..400.00
    pier: [North Mole, Herring Quay, Long Jetty, Coal Wharf, Lamp Steps]
    depth_cm: 120..600
    wash_order: "W######"
    crane_order: "C######"
  tools:
    - takes: [hull_id]
      gives: [berth_no]
      as:
        get_boat_berth: Get the berth in which a boat lies.
        mooring_of_vessel: Shows where a vessel is tied up in the marina.
        slipLookup: Returns the slip that a yacht occupies.
      not:
        get_boat_owner: Get the owner to whom a boat belongs.
        insurer_of_vessel: Shows who covers a vessel in the marina.
        slipHistory: Returns how often a yacht has changed its slip.
      asks: ["Where is my boat {hull_id}?", "berth for {hull_id}"]
      answer: "{hull_id} lies in berth {berth_no}."
    - takes: [berth_no]
      gives: [monthly_fee, pier]
      as:
        get_berth_terms: Get the monthly fee and the pier of a berth.
        mooring_rent: Shows what a marina mooring costs, and its jetty.
        slipTariff: Returns the charge and the pontoon for a yacht slip.
      not:
        get_berth_power: Get the voltage and the socket of a berth.
        mooring_queue: Shows who is waiting for a marina mooring.
        slipRepairs: Returns the planned works for a yacht slip.
      asks: ["What does berth {berth_no} cost, and on which pier is it?", "fee and pier of {berth_no}"]
      answer: "Berth {berth_no} is on {pier} and costs {monthly_fee} a month."
    - takes: [pier]
      gives: [depth_cm]
      as:
        get_pier_depth: Get the depth of the water at a pier.
        jetty_sounding: Shows how deep the marina is beside a jetty.
        draughtLimit: Returns the distance to the seabed off a pontoon.
      not:
        get_pier_length: Get the length of the deck of a pier.
        jetty_lighting: Shows how bright the marina is beside a jetty.
        weightLimit: Returns the load that may stand on a pontoon.
      asks: ["How deep is it at {pier}?", "water depth, {pier}"]
      answer: "The water at {pier} is {depth_cm} cm deep."
    - takes: [berth_no]
      gives: [wash_order]
      writes: true
      as:
        book_boat_wash: Book a wash for the boat in a berth.
        request_hull_cleaning: Has marina staff scrub the vessel at a mooring.
        valetSlip: Arranges for the yacht in a slip to be hosed down.
      not:
        book_boat_survey: Book a survey for the boat in a berth.
        request_hull_painting: Has marina staff paint the vessel at a mooring.
        vacateSlip: Arranges for the yacht in a slip to be towed away.
      asks: ["Book a wash at berth {berth_no}.", "get the boat in {berth_no} washed"]
      answer: "I've booked the wash at {berth_no}, under order {wash_order}."
    - takes: [hull_id]
      gives: [crane_order]
      writes: true
      as:
        schedule_boat_lift: Schedule the crane to lift a boat out.
        haul_out_vessel: Has marina staff bring a vessel ashore.
        dryDockYacht: Arranges for a yacht to be taken from the water.
      not:
        schedule_boat_launch: Schedule the crane to put a boat in.
        refuel_vessel: Has marina staff fill a vessel's tank.
        shrinkWrapYacht: Arranges for a yacht to be covered for winter.
      asks: ["Lift {hull_id} out, please.", "crane needed for {hull_id}"]
      answer: "The lift of {hull_id} is scheduled as {crane_order}."
  chains:
    - calls: [get_boat_berth, get_berth_terms, get_pier_depth]
      ask: "How much water is under my boat {hull_id}?"
      answer: "It lies at {pier}, where the water is {depth_cm} cm deep."
    - calls: [get_boat_berth, book_boat_wash]
      ask: "Have my boat {hull_id} washed."
      answer: "I've booked a wash at berth {berth_no}, under order {wash_order}."
