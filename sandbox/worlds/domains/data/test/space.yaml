# Model-written domains for the test split.
satellite_operations:
  values:
    satellite: "SAT-??##"
    ground_station: [Frost Ridge, Dune Flats, Kestrel Point, Cinder Mesa, Windward Cape]
    dish_m: 10.20..34.00
    propellant_kg: 11.00..240.00
    raise_km: 10..90
    burn_id: "MNV-#####"
    downlink_ref: "DL-######"
  tools:
    - takes: [satellite]
      gives: [ground_station]
      as:
        get_next_ground_station: Get the ground station that a satellite will contact next.
        upcoming_pass_site: Names the tracking site due to talk to a spacecraft on its coming pass.
        followingCommsWindow: Which earth station will this satellite link up with next? Returns its name.
      not:
        get_next_eclipse: Get the moment when a satellite will enter the Earth's shadow.
        upcoming_software_patch: Names the flight code due to be installed next on a spacecraft.
        beaconFrequency: On which channel does this satellite transmit to the ground? Returns megahertz.
      asks: ["Which ground station has the next pass of {satellite}?", "next contact for {satellite}: which station?"]
      answer: "{satellite} will next contact {ground_station}."
    - takes: [ground_station]
      gives: [dish_m]
      as:
        tracking_antenna_width: How many metres across the reflector at a spacecraft tracking site is.
        get_station_dish_size: Get the diameter of a satellite ground station's dish.
        dishDiameterAtSite: Diameter of the antenna dish at a satellite tracking station, in metres.
      not:
        tracking_site_elevation: How many metres above sea level a satellite ground station stands.
        get_station_hourly_price: Get what satellite operators pay for an hour of antenna time.
        windSpeedAtDish: Strength of the gusts now blowing at a spacecraft tracking station.
      asks: ["How big is the dish at {ground_station}?", "I'm doing a link budget and need the antenna diameter for {ground_station}."]
      answer: "The dish at {ground_station} is {dish_m} m across."
    - takes: [satellite]
      gives: [propellant_kg]
      as:
        get_propellant_left: Get the propellant left on board a satellite.
        spacecraftFuelGauge: Kilograms that remain in a spacecraft's tanks for firing its thrusters.
        remaining_fuel_mass: Reports how much propellant remains in a satellite's tanks.
      not:
        get_battery_charge: Get the electrical charge left in a satellite's cells.
        spacecraftDryMass: Kilograms that a satellite's structure and instruments weigh on their own.
        thruster_temperature: Reports how hot the engine nozzles on a spacecraft are.
      asks: ["How much fuel does {satellite} have left?", "Propellant remaining on {satellite}?"]
      answer: "{satellite} has {propellant_kg} kg of propellant left."
    - takes: [satellite, raise_km]
      gives: [burn_id]
      writes: true
      as:
        raise_satellite_orbit: Raise a satellite's orbit by some kilometres.
        scheduleAltitudeBoost: Plans a thruster burn that lifts a spacecraft higher by the given distance.
        climb_manoeuvre: Commands a satellite to fly the given number of kilometres higher.
      not:
        lower_perigee: Bring the low point of a satellite's orbit down by some kilometres.
        setCollisionAlertRadius: Chooses the distance within which debris near a spacecraft triggers a warning.
        camera_swath_width: Commands a satellite to photograph strips of ground the given kilometres wide.
      asks: ["Raise the orbit of {satellite} by {raise_km} km.", "{satellite} is sinking from drag. Take it up {raise_km} kilometres."]
      answer: "A burn to raise {satellite} by {raise_km} km is scheduled as {burn_id}."
    - takes: [satellite, ground_station]
      gives: [downlink_ref]
      writes: true
      as:
        book_data_downlink: Book a downlink of a satellite's stored data at a ground station.
        reserve_recorder_dump: Reserves a pass for a spacecraft to transmit everything it has recorded to a site.
        scheduleDataDump: Schedules a satellite to send its recorded data down. The chosen station receives it.
      not:
        book_software_upload: Book a ground station to send new flight code up to a satellite.
        reserve_laser_ranging: Reserves a site's laser to measure the exact distance to a spacecraft.
        revokeStationAccess: Bars a site from commanding a satellite. Its keys stop working.
      asks: ["Book a data downlink from {satellite} at {ground_station}.", "The recorder on {satellite} is almost full, get it dumped at {ground_station}."]
      answer: "The downlink from {satellite} at {ground_station} is booked as {downlink_ref}."
  chains:
    - calls: [get_next_ground_station, tracking_antenna_width]
      ask: "How wide is the dish at the station that {satellite} contacts next?"
      answer: "That's {ground_station}, whose dish is {dish_m} m across."
    - calls: [get_next_ground_station, book_data_downlink]
      ask: "Downlink the stored data of {satellite} at whichever station it passes next."
      answer: "The downlink is booked at {ground_station}, reference {downlink_ref}."

observatory:
  values:
    proposal_id: "PRP-####-??"
    telescope: [Condor Reflector, Vicuna Array, Summit Schmidt, Old Meridian, Puna Wide-Field]
    hours_awarded: 10..160
    frame_id: "IMG-########"
    exposure_seconds: 30..3600
    recalibration_job: "CAL-#####"
  tools:
    - takes: [proposal_id]
      gives: [telescope, hours_awarded]
      as:
        get_telescope_allocation: Get the telescope and the hours awarded to an observing proposal.
        skyTimeGranted: Shows on which instrument an astronomer's programme may run, and for how long.
        proposal_time_award: Returns the hours granted to an observing programme. Also names the telescope.
      not:
        get_proposal_authors: Get the lead astronomer and the institute behind an observing proposal.
        skyTargetsListed: Shows which stars and galaxies a programme wants to study, and why.
        referee_comments: Returns what reviewers wrote about a telescope proposal. Also gives their grade.
      asks: ["Which telescope did {proposal_id} get, and how many hours?", "What were we awarded on proposal {proposal_id}? Telescope and time, please."]
      answer: "Proposal {proposal_id} has {hours_awarded} hours on the {telescope}."
    - takes: [telescope]
      gives: [frame_id]
      as:
        newest_sky_picture: Identifies the most recent picture that an observatory instrument has taken.
        get_latest_telescope_frame: Get the ID of a telescope's latest image frame.
        lastImageFromTelescope: Returns the ID of the most recent image taken with a telescope.
      not:
        newest_fault_ticket: Identifies the most recent breakdown logged for a telescope.
        get_telescope_aperture: Get the width of the main mirror of an observatory instrument.
        nightOperatorOnDuty: Returns the technician who steers a telescope and takes its images tonight.
      asks: ["What's the latest frame from the {telescope}?", "ID of the last image the {telescope} took"]
      answer: "The latest frame from the {telescope} is {frame_id}."
    - takes: [frame_id]
      gives: [exposure_seconds]
      as:
        get_frame_exposure: Get the exposure time of a telescope image frame.
        shutter_open_duration: For how many seconds the observatory's camera gathered light for one picture.
        imageExposureSeconds: How long was this telescope picture exposed? Answers in seconds.
      not:
        get_frame_filter: Get the colour filter through which a telescope picture was taken.
        sensor_temperature: How cold the observatory's camera was kept for one image.
        imageSkyCoordinates: Where was the telescope pointing for this frame? Answers in degrees.
      asks: ["How long was the exposure on {frame_id}?", "exposure time for frame {frame_id}"]
      answer: "Frame {frame_id} was exposed for {exposure_seconds} seconds."
    - takes: [frame_id]
      gives: [recalibration_job]
      writes: true
      as:
        recalibrate_frame: Run the calibration of a telescope image frame again.
        pipelineRedoReduction: Reprocesses a raw sky picture from scratch with fresh darks and flats.
        rerun_image_calibration: Queues a raw telescope image to be calibrated again with darks and flats.
      not:
        publish_frame: Release a telescope image to the public archive.
        pipelineDeleteRaw: Erases a spoiled sky picture from the observatory's disks for good.
        order_image_poster: Queues a telescope picture to be printed for the visitor centre.
      asks: ["The flats were wrong for {frame_id}. Recalibrate it.", "Please put frame {frame_id} through calibration again."]
      answer: "Frame {frame_id} is being recalibrated as job {recalibration_job}."
  chains:
    - calls: [get_telescope_allocation, newest_sky_picture]
      ask: "What's the newest frame from the telescope that proposal {proposal_id} was given?"
      answer: "The newest frame from the {telescope} is {frame_id}."
    - calls: [newest_sky_picture, recalibrate_frame]
      ask: "Redo the calibration on the last image from the {telescope}."
      answer: "Frame {frame_id} is queued for recalibration, job {recalibration_job}."

launch_services:
  values:
    payload_id: "PL-#####"
    flight_number: "LV-###?"
    launch_pad: [Pad Albatross, Pad Basalt, Pad Cormorant, Pad Driftwood, Pad Ember]
    spare_kg: 25..1800
    guest_count: 10..60
    viewing_ref: "VIEW-####"
  tools:
    - takes: [payload_id]
      gives: [flight_number]
      as:
        get_payload_flight: Get the rocket flight on which a payload is manifested.
        rideshare_mission_lookup: Tells a customer which launch will carry their cargo to orbit.
        whichLaunchForPayload: Returns the number of the rocket launch that will carry a payload.
      not:
        get_payload_owner: Get the organisation that built a payload and pays for its rocket ride.
        rideshare_vibration_result: Tells a customer how their cargo fared in shake tests before launch.
        whichCleanRoom: Returns the bay where a payload is stored while it awaits launch.
      asks: ["Which flight is payload {payload_id} on?", "Our cubesat is {payload_id}. What launch has it been put on?"]
      answer: "Payload {payload_id} is on flight {flight_number}."
    - takes: [flight_number]
      gives: [launch_pad]
      as:
        liftoff_complex: Names the spot at the spaceport from which a mission lifts off.
        get_launch_pad: Get the pad that a rocket flight will launch from.
        padForMission: Looks up a rocket mission. Returns the pad where it lifts off.
      not:
        liftoff_weather_odds: Gives the chance that wind and cloud will let a rocket fly.
        get_launch_director: Get the person who gives the final go for a rocket flight.
        boosterRecoveryShip: Looks up a space mission. Returns the barge where its first stage will land.
      asks: ["Which pad does {flight_number} go from?", "launch pad for {flight_number}"]
      answer: "Flight {flight_number} launches from {launch_pad}."
    - takes: [flight_number]
      gives: [spare_kg]
      as:
        get_spare_payload_mass: Get the payload mass still unsold on a rocket flight.
        rideshareRoomLeft: How many more kilograms of cargo a launch can take to orbit.
        launch_spare_capacity: Kilograms of payload capacity that are still free on a rocket launch.
      not:
        get_oxidiser_mass: Get the tonnes of liquid oxygen loaded for a rocket flight.
        ridesharePricePerKilo: What customers pay for each kilogram of cargo on a launch.
        launch_target_orbit: Height and inclination at which a rocket will release its payloads.
      asks: ["How much spare mass is there on {flight_number}?", "How many more kilos could flight {flight_number} take?"]
      answer: "Flight {flight_number} has {spare_kg} kg to spare."
    - takes: [flight_number, guest_count]
      gives: [viewing_ref]
      writes: true
      as:
        book_launch_viewing: Book places for a number of guests to watch a rocket launch.
        reserve_spectator_stand: Holds seats in the spaceport's grandstand so that a party can see liftoff.
        reserveLaunchViewingSeats: Reserves grandstand seats for guests at a rocket's liftoff. Returns the booking reference.
      not:
        book_rocket_hangar_tour: Book a walk through the factory for a number of guests, weeks before a launch.
        release_spectator_seats: Gives up places at the spaceport that a party no longer needs.
        orderMissionPatches: Orders a number of embroidered souvenirs of a rocket launch. Returns the order reference.
      asks: ["We'd like to bring {guest_count} people to watch {flight_number} go up.", "Book launch viewing for {guest_count} guests, flight {flight_number}."]
      answer: "{guest_count} viewing places are booked for {flight_number}, reference {viewing_ref}."
  chains:
    - calls: [get_payload_flight, liftoff_complex]
      ask: "From which pad will payload {payload_id} be launched?"
      answer: "It goes up on {flight_number} from {launch_pad}."
    - calls: [get_payload_flight, book_launch_viewing]
      ask: "{guest_count} of us want to see our payload {payload_id} lift off. Can you book us places?"
      answer: "I've booked {guest_count} places for flight {flight_number}. The reference is {viewing_ref}."

asteroid_survey:
  values:
    detection_id: "DET-#######"
    designation: "MP-####-??"
    diameter_m: 18..4200
    discoverer: [Ilse Varnhagen, Mateo Quillan, Asha Brightwell, Ren Takamori, Olu Fenwright]
    followup_ref: "FUP-#####"
  tools:
    - takes: [detection_id]
      gives: [designation]
      as:
        match_detection_to_asteroid: Match a survey detection to the designation of a known asteroid.
        identifyMovingSpeck: Says which catalogued minor planet a sighting in the night sky was.
        asteroid_for_sighting: Which known asteroid does this sighting belong to? Returns its catalogue designation.
      not:
        detection_brightness: Report the magnitude that the asteroid survey measured in one sighting.
        movingSpeckSpeed: Says how fast a detected minor planet drifted across the night sky.
        camera_for_sighting: Which of the survey's cameras made this asteroid detection? Returns its serial.
      asks: ["Which asteroid is detection {detection_id}?", "Can you tell me what object {detection_id} turned out to be?"]
      answer: "Detection {detection_id} is the asteroid {designation}."
    - takes: [designation]
      gives: [diameter_m]
      as:
        minor_planet_size: How many metres across a space rock is thought to be.
        get_asteroid_diameter: Get the estimated diameter of an asteroid.
        asteroidSizeEstimate: Best estimate of an asteroid's width, in metres.
      not:
        minor_planet_spin: How many hours an asteroid takes to turn once.
        get_asteroid_composition: Get the minerals that a space rock is made of.
        closestApproachEstimate: Best estimate of how near an asteroid will come to Earth.
      asks: ["How big is {designation}?", "diameter of asteroid {designation}"]
      answer: "{designation} is about {diameter_m} m across."
    - takes: [designation]
      gives: [discoverer]
      as:
        get_asteroid_discoverer: Get the astronomer who discovered an asteroid.
        firstSpottedBy: Names the person credited with finding a minor planet.
        discovery_credit: Shows who is credited with the discovery of an asteroid.
      not:
        get_asteroid_family: Get the group of related bodies that an asteroid belongs to.
        firstSpottedYear: States when a minor planet was added to the catalogue.
        namesake_citation: Shows the mythical figure after whom astronomers named an asteroid.
      asks: ["Who discovered {designation}?", "I'm writing a piece on asteroid {designation}. Who gets the credit for finding it?"]
      answer: "{designation} was discovered by {discoverer}."
    - takes: [designation]
      gives: [followup_ref]
      writes: true
      as:
        request_asteroid_followup: Request follow-up observations of an asteroid.
        taskTrackingNetwork: Asks partner telescopes to take more measurements of a minor planet.
        more_astrometry_wanted: Calls on other observatories to observe an asteroid again. Returns a request number.
      not:
        request_asteroid_renaming: Petition the naming committee to call an asteroid something else.
        removeFromRiskList: Marks a minor planet as no longer a threat to Earth.
        queue_press_release: Asks the press office to write about an asteroid. Returns a ticket number.
      asks: ["The orbit of {designation} is still shaky, request more observations.", "Put in a follow-up request for {designation}."]
      answer: "Follow-up observations of {designation} are requested as {followup_ref}."
  chains:
    - calls: [match_detection_to_asteroid, minor_planet_size]
      ask: "How large is the asteroid behind detection {detection_id}?"
      answer: "It is {designation}, about {diameter_m} m across."
    - calls: [match_detection_to_asteroid, request_asteroid_followup]
      ask: "Work out which asteroid {detection_id} is and ask for follow-up observations of it."
      answer: "It is {designation}, and follow-up is requested under {followup_ref}."
