# Model-written domains for the train split.
smart_heating:
  values:
    room_name: [living room, main bedroom, nursery, study, loft]
    thermostat_id: "TH-??###"
    room_temp: 14.20..26.80
    heating_hours: 10..96
    target_temp: 16..24
    setting_id: "set-#####"
  tools:
    - takes: [room_name]
      gives: [thermostat_id]
      as:
        find_room_thermostat: Find the smart thermostat that controls a room.
        climateDeviceIn: Tells which heating controller serves a part of the house.
        thermostat_for_room: Get the ID of the smart thermostat that controls a room.
      not:
        find_room_radiators: Find how many radiators are fitted in a room.
        insulationGradeIn: Tells how well a part of the house keeps its heat.
        window_sensor_for_room: Get the ID of the smart contact that detects draughts.
      asks: ["Which thermostat is in the {room_name}?", "{room_name} thermostat id"]
      answer: "The {room_name} has thermostat {thermostat_id}."
    - takes: [thermostat_id]
      gives: [room_temp]
      as:
        how_warm_indoors: Reports the degrees that a home heating controller senses now.
        read_thermostat_temperature: Read the current temperature at a smart thermostat.
        thermostatCurrentTemp: Current temperature that a smart thermostat measures. Given in Celsius.
      not:
        how_damp_indoors: Reports the moisture that a home heating controller senses now.
        read_thermostat_schedule: Read the weekly programme stored in a smart thermostat.
        frostGuardTemp: Temperature below which the boiler always fires. Given in Celsius.
      asks: ["What temperature is {thermostat_id} reading?", "how warm is it at {thermostat_id}"]
      answer: "{thermostat_id} reads {room_temp} degrees."
    - takes: [thermostat_id]
      gives: [heating_hours]
      as:
        get_heating_hours: Get the hours a thermostat ran the heating this week.
        boilerOnTime: Sums how long a home controller has called for warmth since Monday.
        weekly_heating_hours: How long the heating has been on this week, for one thermostat.
      not:
        get_heating_overrides: Count how often someone turned a thermostat by hand.
        boilerWarmUpRate: Estimates how fast a home controller can raise the warmth by a degree.
        weekly_away_hours: How long a thermostat has sensed an empty house since Monday.
      asks: ["How many hours has {thermostat_id} had the heating on this week?", "this week's heating runtime, {thermostat_id}"]
      answer: "{thermostat_id} has run the heating for {heating_hours} hours this week."
    - takes: [thermostat_id, target_temp]
      gives: [setting_id]
      writes: true
      as:
        set_thermostat_target: Set the target temperature of a smart thermostat.
        warmHouseTo: Tells a heating controller how many degrees to aim for.
        thermostat_set_temperature: Change the temperature that a home thermostat aims for. Applies at once.
      not:
        set_thermostat_alert: Choose the temperature at which a thermostat notifies your phone.
        childLockAt: Limits how far the dial of a heating controller can be turned.
        climate_calibrate_sensor: Tell a thermostat the true temperature around it. Corrects later readings.
      asks: ["Set {thermostat_id} to {target_temp}.", "I'd like {target_temp} degrees on {thermostat_id}, please."]
      answer: "{thermostat_id} is set to {target_temp} degrees ({setting_id})."
  chains:
    - calls: [find_room_thermostat, how_warm_indoors]
      ask: "How warm is the {room_name}?"
      answer: "It's {room_temp} degrees in the {room_name}."
    - calls: [find_room_thermostat, set_thermostat_target]
      ask: "make it {target_temp} in the {room_name}"
      answer: "I set {thermostat_id} to {target_temp} degrees, change {setting_id}."

smart_lighting:
  values:
    lamp_name: [reading lamp, porch light, desk lamp, hall pendant, kitchen strip]
    bulb_id: "BLB-####?"
    brightness_pct: 10..100
    light_colour: [warm amber, ice blue, soft rose, forest green, daylight white]
    signal_pct: 18..99
    new_colour: [sunset orange, deep violet, candle yellow, mint, coral]
    action_id: "lx_######"
    timer_min: 5..120
    timer_id: "tmr-#####"
  tools:
    - takes: [lamp_name]
      gives: [bulb_id]
      as:
        find_smart_bulb: Find the ID of the smart bulb in a named lamp.
        resolveLightFixture: Maps what the household calls a light to its device address.
        bulb_id_for_lamp: Look up which smart bulb a lamp's name refers to.
      not:
        find_lamp_socket: Find the screw size that a named lamp takes.
        fixtureVoiceAliases: Lists other things that the household calls a light.
        scenes_for_lamp: Look up which smart lighting moods include a lamp.
      asks: ["Which bulb is the {lamp_name}?", "device id of the {lamp_name}"]
      answer: "The {lamp_name} is bulb {bulb_id}."
    - takes: [bulb_id]
      gives: [brightness_pct, light_colour]
      as:
        current_glow: Shows how strongly and in what shade a connected light is shining.
        get_bulb_state: Get the brightness and colour of a smart bulb.
        bulbBrightnessColour: Present colour and brightness of a connected bulb. Brightness is a percentage.
      not:
        current_draw: Shows how many watts a connected light is consuming.
        get_bulb_firmware: Get the software version and model of a smart bulb.
        lampLifeRemaining: Expected burning time left in a bulb. Given as a percentage.
      asks: ["How bright is {bulb_id}, and what colour?", "brightness and colour {bulb_id}"]
      answer: "{bulb_id} is at {brightness_pct}% in {light_colour}."
    - takes: [bulb_id]
      gives: [signal_pct]
      as:
        bulb_signal_strength: Strength of the wireless signal at a smart bulb.
        lightLinkQuality: Tells how good the radio connection between a lamp and its hub is.
        get_bulb_signal: Get the quality of a smart bulb's wireless connection.
      not:
        bulb_radio_channel: Frequency band on which a smart bulb communicates.
        lightPairedSwitch: Tells which wall button is linked to a lamp through its hub.
        get_fade_speed: Get how gradually a smart bulb comes on.
      asks: ["{bulb_id} keeps dropping out. How's its signal?", "signal strength for {bulb_id}"]
      answer: "{bulb_id} has a signal of {signal_pct}%."
    - takes: [bulb_id, new_colour]
      gives: [action_id]
      writes: true
      as:
        set_bulb_colour: Change the colour of a smart bulb.
        tintLight: Makes a connected lamp shine in another hue right away.
        lighting_set_colour: Change a smart bulb to a new colour now.
      not:
        set_bulb_icon_colour: Change the shade of a smart bulb's tile in the app.
        forgetFavouriteHue: Deletes a saved preset from a connected lamp.
        lighting_doorbell_flash: Pick the colour a bulb blinks in when someone rings.
      asks: ["Turn {bulb_id} {new_colour}.", "can I have {new_colour} on {bulb_id}"]
      answer: "{bulb_id} is now {new_colour} (action {action_id})."
    - takes: [bulb_id, timer_min]
      gives: [timer_id]
      writes: true
      as:
        lights_out_countdown: Has a connected lamp go dark once a delay has passed.
        set_bulb_off_timer: Turn a smart bulb off after some minutes.
        bulbSleepTimer: Turn a bulb off once a number of minutes have passed.
      not:
        sunrise_countdown: Has a connected lamp come on once a delay has passed.
        set_bulb_party_mode: Make a smart bulb pulse to music for some minutes.
        motionSensorSnooze: Have a bulb ignore movement for a number of minutes.
      asks: ["Switch {bulb_id} off in {timer_min} minutes.", "{timer_min} min sleep timer on {bulb_id}"]
      answer: "{bulb_id} goes off in {timer_min} minutes; the timer is {timer_id}."
  chains:
    - calls: [find_smart_bulb, current_glow]
      ask: "What brightness and colour is the {lamp_name} on?"
      answer: "The {lamp_name} is at {brightness_pct}%, in {light_colour}."
    - calls: [find_smart_bulb, lights_out_countdown]
      ask: "I'm nodding off. Kill the {lamp_name} in {timer_min} minutes."
      answer: "Timer {timer_id} will switch the {lamp_name} off in {timer_min} minutes."

appliance_service:
  values:
    serial_no: "SN??######"
    model_code: "DW-###?"
    owner_no: "OWN-#####"
    filter_part: "FP-#####"
    symptom: [not draining, loud rattling, door leaking, no power, burning smell]
    visit_no: "SV-######"
  tools:
    - takes: [serial_no]
      gives: [model_code]
      as:
        get_appliance_model: Get the model of a home appliance from its serial number.
        identifyWhiteGoods: Tells which product type a kitchen machine's rating plate belongs to.
        serial_to_model: Look up which model of appliance has a given serial number.
      not:
        get_appliance_age: Get the year a home appliance was built from its serial number.
        whiteGoodsRetailer: Tells which dealer sold the kitchen machine with a rating plate.
        serial_repair_history: Look up the faults that one appliance has had fixed.
      asks: ["What model is my dishwasher? The serial is {serial_no}.", "model for serial {serial_no}"]
      answer: "Serial {serial_no} is a model {model_code}."
    - takes: [owner_no]
      gives: [serial_no]
      as:
        registered_appliance_serial: Get the serial number of the appliance registered to an owner.
        householdMachineOnFile: Tells which individual unit a customer signed up with the maker.
        owner_appliance_serial: Find the serial of an owner's appliance. Uses the maker's register.
      not:
        registered_warranty_plan: Get the level of cover that an appliance owner pays for.
        householdContactChoice: Tells how a customer likes to hear from the maker.
        owner_loyalty_discount: Find the saving offered on a next appliance. Uses the maker's register.
      asks: ["I can't reach the label. What serial is registered to {owner_no}?", "appliance serial for owner {owner_no}"]
      answer: "The appliance registered to {owner_no} has serial {serial_no}."
    - takes: [model_code]
      gives: [filter_part]
      as:
        find_replacement_filter: Find the part number of the filter for an appliance model.
        spareStrainerFor: Tells which sieve cartridge fits a type of kitchen machine.
        appliance_filter_part: The replacement filter that fits a model of appliance.
      not:
        find_replacement_hose: Find the part number of the inlet pipe for an appliance model.
        userManualFor: Tells which instruction booklet goes with a type of kitchen machine.
        filter_cleaning_steps: The way to rinse the sieve on a model of appliance.
      asks: ["Which filter do I need for a {model_code}?", "filter part no {model_code}"]
      answer: "The {model_code} takes filter {filter_part}."
    - takes: [serial_no, symptom]
      gives: [visit_no]
      writes: true
      as:
        book_appliance_repair: Book a technician to repair a faulty appliance at home.
        sendServiceEngineer: Arranges a call-out for a household machine that is playing up.
        repair_visit_book: Book a home visit by a technician to repair an appliance.
      not:
        cancel_appliance_repair: Call off the technician because an appliance's fault has gone.
        sendSelfHelpGuide: Emails the owner tips for a household machine that is playing up.
        trade_in_book: Schedule the collection of a faulty appliance for scrap.
      asks: ["My machine {serial_no} has a problem: {symptom}. Send someone.", "book a repair for {serial_no}, {symptom}"]
      answer: "A technician is booked for {serial_no} under {visit_no}."
  chains:
    - calls: [get_appliance_model, find_replacement_filter]
      ask: "I need a new filter for my dishwasher, serial {serial_no}. Which part is it?"
      answer: "Your {model_code} takes part {filter_part}."
    - calls: [registered_appliance_serial, book_appliance_repair]
      ask: "Send a technician for the dishwasher registered to {owner_no}. The trouble is: {symptom}."
      answer: "Visit {visit_no} is booked for {serial_no}."

handyman_jobs:
  values:
    job_ref: "HJ-#####"
    tradesperson_id: "TP-###?"
    quoted_price: 45.00..1350.00
    hourly_rate: 24.00..85.00
    stars: 2..5
    review_id: "RV######"
  tools:
    - takes: [job_ref]
      gives: [tradesperson_id]
      as:
        get_job_handyman: Get the handyman assigned to a home repair job.
        whoIsComingToFix: Identifies the tradesperson taking on a household task.
        repair_job_handyman: Find which handyman will do a booked home repair job.
      not:
        get_job_materials: Get the supplies needed for a home repair job.
        whenIsFixDue: Gives the slot in which a tradesperson will call about a household task.
        repair_access_notes: Find how the handyman is to get into the home.
      asks: ["Who's doing job {job_ref}?", "handyman on {job_ref}"]
      answer: "Job {job_ref} is with {tradesperson_id}."
    - takes: [job_ref]
      gives: [quoted_price]
      as:
        estimate_for_task: What the householder was told an odd job would cost.
        get_repair_quote: Get the price quoted for a home repair job.
        jobQuotedPrice: Price that the handyman quoted for a job. Parts are included.
      not:
        duration_for_task: How long the householder was told an odd job would take.
        get_repair_photos: Get the pictures of the damage in a home repair job.
        quoteValidUntil: Day on which the handyman's offer lapses. It can be renewed.
      asks: ["What was I quoted for {job_ref}?", "Remind me of the price for job {job_ref}."]
      answer: "The quote for {job_ref} is {quoted_price}."
    - takes: [tradesperson_id]
      gives: [hourly_rate]
      as:
        handyman_hourly_rate: The rate a handyman charges per hour.
        labourTariff: Tells what sixty minutes of a tradesperson's work on a house cost.
        get_hourly_rate: Get what a home repair tradesperson charges for an hour.
      not:
        handyman_weekly_hours: The hours a handyman is available per week.
        labourGuarantee: Tells for how long a tradesperson stands behind work on a house.
        get_cancellation_charge: Get what a home repair tradesperson bills for a missed visit.
      asks: ["What is the hourly rate of {tradesperson_id}?", "hourly rate {tradesperson_id}"]
      answer: "{tradesperson_id} charges {hourly_rate} an hour."
    - takes: [tradesperson_id, stars]
      gives: [review_id]
      writes: true
      as:
        rate_handyman: Give a handyman a star rating.
        scoreTradesperson: Posts a householder's mark for someone who did repairs.
        handyman_rating_submit: Submit a star rating for a home repair handyman.
      not:
        tip_handyman: Give a handyman a small gratuity.
        rebookTradesperson: Reserves more hours with someone who did repairs for a householder.
        search_min_rating_set: Hide home repair firms below some stars from your results.
      asks: ["Give {tradesperson_id} {stars} stars.", "{stars} stars for {tradesperson_id}, please post that"]
      answer: "Your {stars}-star rating of {tradesperson_id} is posted as {review_id}."
  chains:
    - calls: [get_job_handyman, handyman_hourly_rate]
      ask: "If {job_ref} overruns, what's the hourly rate of the person doing it?"
      answer: "{tradesperson_id} charges {hourly_rate} an hour."
    - calls: [get_job_handyman, rate_handyman]
      ask: "Whoever did {job_ref} gets {stars} stars from me."
      answer: "I rated {tradesperson_id}; the review is {review_id}."

smart_locks:
  values:
    door_name: [front door, back door, garage door, cellar door, patio door]
    lock_id: "LK-?####"
    last_user: [Auntie Mabel, Grandpa Otto, Cousin Freya, Uncle Ramon, Neighbour Pia]
    lock_battery: 11..99
    valid_hours: 2..72
    pass_id: "GP-######"
  tools:
    - takes: [door_name]
      gives: [lock_id]
      as:
        find_door_lock: Find the smart lock fitted to a door of the home.
        deadboltOnEntrance: Tells which connected bolt secures a named way into the house.
        smart_lock_for_door: Get the ID of the smart lock on a named door.
      not:
        find_door_camera: Find the smart camera that watches a door of the home.
        chimeOnEntrance: Tells which sound plays when a named way into the house opens.
        spare_keys_for_door: Get the people who hold a metal key to a lock.
      asks: ["Which lock is on the {door_name}?", "lock id, {door_name}"]
      answer: "The {door_name} has lock {lock_id}."
    - takes: [lock_id]
      gives: [last_user]
      as:
        who_came_in: Names the most recent person to open a connected deadbolt.
        get_last_unlock_user: Get who last unlocked a smart lock.
        lockLastOpenedBy: Person who last opened a smart lock. Based on the code used.
      not:
        who_may_come_in: Names everybody entitled to open a connected deadbolt.
        get_last_lock_jam: Get when a smart lock last got stuck.
        wrongPinAttempts: Failed tries on a lock's keypad. Based on the past week.
      asks: ["Who last unlocked {lock_id}?", "Somebody just opened {lock_id}. Who was it?"]
      answer: "{lock_id} was last opened by {last_user}."
    - takes: [lock_id]
      gives: [lock_battery]
      as:
        get_lock_battery: Return the battery level of a smart lock.
        deadboltPowerLeft: Shows how much charge remains in a connected door bolt.
        smart_lock_battery: Battery level of a smart lock, as a percentage.
      not:
        get_lock_cell_type: Say which size of battery a connected lock needs.
        deadboltRelockDelay: Shows how soon a connected door bolt shuts by itself.
        keypad_beep_volume: Percentage loudness of the tones that a smart lock makes.
      asks: ["How's the battery in {lock_id}?", "battery {lock_id}"]
      answer: "{lock_id} has {lock_battery}% battery left."
    - takes: [lock_id, valid_hours]
      gives: [pass_id]
      writes: true
      as:
        create_guest_code: Create a guest code that opens a smart lock for some hours.
        issueVisitorPin: Makes temporary digits with which a caller can enter the house.
        lock_guest_code_new: Generate a temporary code for a smart lock. It expires by itself.
      not:
        suspend_guest_codes: Disable all guest codes on a smart lock for some hours.
        muteEntryAlerts: Makes the house stop announcing callers for a while.
        lock_log_retention_set: Choose how long a smart lock remembers events. Older ones expire.
      asks: ["Make a guest code for {lock_id}, good for {valid_hours} hours.", "need a {valid_hours} hour visitor pin on {lock_id}"]
      answer: "Guest pass {pass_id} opens {lock_id} for {valid_hours} hours."
  chains:
    - calls: [find_door_lock, who_came_in]
      ask: "Who was the last to come in by the {door_name}?"
      answer: "{last_user} last opened the {door_name}."
    - calls: [find_door_lock, create_guest_code]
      ask: "The cleaner needs to get in the {door_name}. Set up a code for {valid_hours} hours."
      answer: "Pass {pass_id} works on the {door_name} for {valid_hours} hours."

robot_vacuum:
  values:
    robot_name: [Dusty, Sir Sweeps, Crumbs, Whirly, Fluffhunter]
    run_id: "CLN-#####"
    area_m2: 14..160
    stop_cause: [tangled brush, full dustbin, stuck wheel, blocked sensor, flat battery]
    zone: [hallway, dining room, playroom, pantry, guest room]
    task_id: "VT-??###"
  tools:
    - takes: [robot_name]
      gives: [run_id]
      as:
        last_vacuum_run: Get the most recent cleaning run of a robot vacuum.
        previousSweepSession: Identifies the latest outing that a floor-cleaning droid made.
        robot_last_run: Find the ID of a robot vacuum's most recent cleaning.
      not:
        next_vacuum_run: Get the upcoming scheduled cleaning of a robot vacuum.
        sweepSuctionMode: Identifies the power setting that a floor-cleaning droid uses.
        robot_brush_wear: Find how worn the rollers of a vacuum are.
      asks: ["What was {robot_name}'s last cleaning run?", "latest run id for {robot_name}"]
      answer: "{robot_name}'s last run was {run_id}."
    - takes: [run_id]
      gives: [area_m2]
      as:
        floor_covered: How many square metres a droid swept in one session.
        get_cleaned_area: Get the area that a robot vacuum cleaned in a run.
        vacuumRunArea: Floor area cleaned in one vacuum run. Given in square metres.
      not:
        dust_collected: How many grams of dirt a droid swept up in one session.
        get_cleaning_minutes: Get the time that a robot vacuum spent on a run.
        vacuumRunNoise: Peak loudness during one floor cleaning. Given in decibels.
      asks: ["How much floor did run {run_id} cover?", "area cleaned in {run_id}"]
      answer: "Run {run_id} covered {area_m2} square metres."
    - takes: [run_id]
      gives: [stop_cause]
      as:
        vacuum_stop_reason: The reason why a robot vacuum's run ended early.
        whySweepAborted: Explains what made a floor-cleaning droid give up.
        get_run_stop_reason: Get what caused a robot vacuum to stop cleaning early.
      not:
        vacuum_start_trigger: The app, button or timer that began a robot vacuum's run.
        roomsSweepSkipped: Lists the spaces that a floor-cleaning droid left out.
        get_recharge_pauses: Get how often a robot went back to its dock while cleaning.
      asks: ["Why did {run_id} stop halfway?", "What went wrong on cleaning run {run_id}?"]
      answer: "Run {run_id} stopped because of a {stop_cause}."
    - takes: [robot_name, zone]
      gives: [task_id]
      writes: true
      as:
        start_room_vacuuming: Send a robot vacuum to clean one room.
        sweepZoneNow: Dispatches a floor droid to pick up the dirt in part of the house.
        vacuum_clean_room: Have the robot vacuum start cleaning a given room now.
      not:
        exclude_room_vacuuming: Keep a robot vacuum out of one room.
        markZoneCarpeted: Teaches a floor droid that part of the house has rugs.
        robot_move_dock: Record that the vacuum's charger now stands in a given room.
      asks: ["{robot_name}, go do the {zone}.", "Flour everywhere in the {zone}. Send {robot_name}."]
      answer: "{robot_name} is off to clean the {zone} (task {task_id})."
  chains:
    - calls: [last_vacuum_run, floor_covered]
      ask: "How many square metres did {robot_name} manage last time?"
      answer: "{robot_name} cleaned {area_m2} square metres."
    - calls: [last_vacuum_run, vacuum_stop_reason]
      ask: "I found {robot_name} dead in the middle of the floor. Why did it stop?"
      answer: "Run {run_id} ended because of a {stop_cause}."

home_wifi:
  values:
    gadget_name: [kids tablet, work laptop, bedroom TV, games console, old phone]
    client_id: "cl-##??##"
    mesh_node: "NODE-?##"
    data_gb: 12..780
    node_clients: 10..42
    pause_min: 15..180
    rule_id: "rule-#####"
  tools:
    - takes: [gadget_name]
      gives: [client_id]
      as:
        find_wifi_device: Find the ID of a device on the home Wi-Fi by name.
        routerClientLookup: Resolves a gadget's nickname to its entry in the household router.
        wifi_device_by_name: Get the router's ID for a named device at home.
      not:
        find_wifi_device_owner: Find which family member a device on the home Wi-Fi belongs to.
        routerSetupHelp: Explains how to join a kind of gadget to the household network.
        bedtime_rule_by_name: Get the nightly curfew set for a named device.
      asks: ["What's the network ID of the {gadget_name}?", "find {gadget_name} on the wifi, I need its id"]
      answer: "The {gadget_name} is client {client_id}."
    - takes: [client_id]
      gives: [mesh_node, data_gb]
      as:
        gadget_link_summary: Shows through which access point a gadget connects and its traffic this month.
        get_device_node_usage: Get a Wi-Fi device's mesh node and the data it used this month.
        deviceNodeAndData: Mesh node that a device is connected to. Adds this month's data use.
      not:
        gadget_threat_summary: Shows which harmful sites the router blocked for a gadget this month.
        get_device_lease: Get a Wi-Fi device's local address and the hour it expires.
        portForwardList: Services of a device that are open to the internet. Adds each protocol.
      asks: ["Which node is {client_id} on, and how much data has it used?", "access point + monthly usage for {client_id}"]
      answer: "{client_id} is on {mesh_node} and has used {data_gb} GB this month."
    - takes: [mesh_node]
      gives: [node_clients]
      as:
        count_node_devices: Count the devices connected to a home mesh node.
        accessPointCrowding: Tells how many gadgets share one wireless unit in the house.
        mesh_node_device_total: Number of devices that are using one Wi-Fi node now.
      not:
        count_node_dropouts: Count the times a home mesh node lost its connection.
        accessPointChannel: Tells on which frequency one wireless unit in the house transmits.
        mesh_backhaul_speed: Megabits that one Wi-Fi node exchanges with the router.
      asks: ["How many things are connected to {mesh_node}?", "device count on {mesh_node}"]
      answer: "{node_clients} devices are connected to {mesh_node}."
    - takes: [client_id, pause_min]
      gives: [rule_id]
      writes: true
      as:
        pause_device_internet: Pause the internet for a device on the home Wi-Fi.
        takeGadgetOffline: Has the household router cut off one client for some minutes.
        wifi_pause_device: Pause a home device's internet for some minutes. It reconnects afterwards.
      not:
        prioritise_device_internet: Give a device on the home Wi-Fi the fastest lane for a while.
        traceGadgetTraffic: Has the household router record one client's packets for some minutes.
        screen_time_bonus: Grant a device extra minutes online. The usual curfew returns afterwards.
      asks: ["Cut the internet to {client_id} for {pause_min} minutes.", "pause {client_id}, {pause_min} min"]
      answer: "{client_id} is offline for {pause_min} minutes under {rule_id}."
  chains:
    - calls: [find_wifi_device, gadget_link_summary, count_node_devices]
      ask: "The {gadget_name} is slow. How many devices are on the same mesh node?"
      answer: "It's on {mesh_node}, which has {node_clients} devices."
    - calls: [find_wifi_device, pause_device_internet]
      ask: "Dinner time! No internet on the {gadget_name} for {pause_min} minutes."
      answer: "The {gadget_name} is paused for {pause_min} minutes ({rule_id})."
