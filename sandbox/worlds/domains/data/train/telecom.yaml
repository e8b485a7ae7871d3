# Model-written domains for the train split.

mobile_plans:
  values:
    subscriber_id: "SUB-#######"
    sim_id: "SIM##########"
    data_left_mb: 120..48000
    plan_name: [Talk Lite, Everyday Plus, Stream Max, Family Share, Pocket Saver]
    monthly_fee: 6.00..55.00
    extra_gb: 10..50
    addon_ref: "DA-######"
    bar_ref: "BAR-#####"
  tools:
    - takes: [subscriber_id]
      gives: [sim_id, plan_name]
      as:
        get_subscriber_sim_plan: Get the SIM and the plan of a mobile subscriber.
        cellularLineOverview: Shows which chip and which package a customer's line is on.
        mobile_line_sim_and_plan: Returns the SIM on a subscriber's mobile line. Also names their plan.
      not:
        get_subscriber_handset: Get the make and model of a mobile subscriber's device.
        cellularUpgradeOffers: Shows which deals a customer could move to at renewal.
        mobile_line_tenure: Returns how long a subscriber has been with the network. Also names their loyalty tier.
      asks:
        - "Which SIM and plan does {subscriber_id} have?"
        - "I'm {subscriber_id}, what's my package called and what's my SIM ID"
      answer: "Subscriber {subscriber_id} has {sim_id} on {plan_name}."
    - takes: [sim_id]
      gives: [data_left_mb]
      as:
        cellular_allowance_balance: Megabytes that a line can still use before its bundle runs out.
        getSimDataLeft: Get the mobile data remaining on a SIM this month.
        sim_data_balance: Megabytes of mobile data left in a SIM's monthly bundle.
      not:
        cellular_voice_credit: Minutes that a line can still talk before its bundle runs out.
        getSimPukCode: Get the key that unlocks a mobile SIM after wrong PINs.
        top_data_apps: Programs that consumed the most mobile data on a SIM this month.
      asks:
        - "How much data is left on {sim_id}?"
        - "MB remaining {sim_id}"
      answer: "{sim_id} has {data_left_mb} MB left."
    - takes: [plan_name]
      gives: [monthly_fee]
      as:
        mobile_plan_fee: Monthly fee for a mobile plan.
        cellPackageCost: What a customer pays per billing cycle for a cellular bundle. Extras are not counted.
        monthly_plan_cost: Looks up what a mobile package costs each month.
      not:
        mobile_plan_speed: Fastest download rate allowed on a mobile plan.
        cellBundlePerks: What free subscriptions a customer gets with a cellular package. Trials are not counted.
        monthly_text_quota: Looks up how many messages a mobile package includes.
      asks:
        - "How much is {plan_name} a month?"
        - "monthly price for {plan_name}"
      answer: "{plan_name} costs {monthly_fee} a month."
    - takes: [sim_id, extra_gb]
      gives: [addon_ref]
      writes: true
      as:
        buy_data_addon: Buy extra gigabytes of mobile data for a SIM.
        cellularBoostPurchase: Enlarges a line's internet allowance by a paid one-off amount.
        purchase_extra_data: Adds paid gigabytes to a mobile SIM's internet allowance.
      not:
        donate_spare_data: Give a SIM's unused gigabytes of mobile data to the family pool.
        cellularHotspotCap: Restricts how much of a line's allowance tethered devices may use.
        data_usage_warning: Sets an alert for when a SIM passes some gigabytes.
      asks:
        - "Add {extra_gb} GB to {sim_id}."
        - "running out of data on {sim_id}, buy me {extra_gb} gigs"
      answer: "I've added {extra_gb} GB to {sim_id}, reference {addon_ref}."
    - takes: [sim_id]
      gives: [bar_ref]
      writes: true
      as:
        block_lost_sim: Block a lost or stolen SIM from using the mobile network.
        suspendCellularLine: Bars all calls, texts and internet on a chip that has gone missing.
        suspend_missing_sim: Cuts off all mobile service to a SIM that has gone missing.
      not:
        block_premium_calls: Stop a mobile SIM from dialling expensive services.
        restoreCellularLine: Switches calls, texts and internet back on for a chip that was found.
        post_replacement_sim: Mails the customer a fresh copy of a worn mobile SIM.
      asks:
        - "My phone was stolen! Block {sim_id}."
        - "lost {sim_id}, shut it off please"
      answer: "{sim_id} is blocked; your reference is {bar_ref}."
  chains:
    - calls: [get_subscriber_sim_plan, mobile_plan_fee]
      ask: "What does subscriber {subscriber_id} pay a month for their plan?"
      answer: "They're on {plan_name}, at {monthly_fee} a month."
    - calls: [get_subscriber_sim_plan, block_lost_sim]
      ask: "I left my phone on the train. Block the SIM on my account, {subscriber_id}."
      answer: "I've blocked {sim_id}, reference {bar_ref}."

home_broadband:
  values:
    broadband_account: "BB-#######"
    router_id: "RTR-??####"
    down_mbps: 18..940
    up_mbps: 10..220
    device_count: 10..42
    wifi_channel: 36..165
    change_id: "WF-#####"
  tools:
    - takes: [broadband_account]
      gives: [router_id]
      as:
        get_account_router: Get the router supplied on a home broadband account.
        cpeForSubscriber: Identifies the gateway box installed for an internet customer.
        broadband_router_id: Looks up which router a home internet customer has.
      not:
        get_account_arrears: Get the overdue amount on a home broadband account.
        staticIpForSubscriber: Identifies the fixed network number given to an internet customer.
        broadband_install_notes: Looks up what the engineer wrote when connecting a home's router.
      asks:
        - "Which router is on account {broadband_account}?"
        - "router id for {broadband_account}"
      answer: "Account {broadband_account} has router {router_id}."
    - takes: [router_id]
      gives: [down_mbps, up_mbps]
      as:
        gateway_throughput_probe: Measures how fast a home's internet link moves data in each direction.
        testBroadbandSpeed: Test the download and upload speed at a broadband router.
        router_speed_test: Measures a broadband router's download and upload rates. Results are in megabits.
      not:
        gateway_ping_jitter: Measures how long a home's internet link takes to respond, and how steadily.
        listBroadbandDrops: List the times at which a broadband router lost its connection.
        router_monthly_traffic: Totals the gigabytes that a router downloaded this month. Uploads are shown separately.
      asks:
        - "Run a speed test on {router_id}."
        - "Internet's crawling. What up and down speeds is {router_id} getting?"
      answer: "{router_id} gets {down_mbps} Mbps down and {up_mbps} Mbps up."
    - takes: [router_id]
      gives: [device_count]
      as:
        count_connected_devices: Count the devices connected to a home broadband router.
        lanClientTotal: Tells how many gadgets are using a household's gateway right now.
        router_client_count: Number of devices now connected to a home router.
      not:
        count_open_ports: Count the forwarding rules set on a home broadband router.
        lanGuestPassword: Tells the key that visitors type to join a household's gateway.
        router_blocked_devices: Gadgets that parental controls keep off a home network.
      asks:
        - "How many things are connected to {router_id}?"
        - "device count on {router_id}"
      answer: "{device_count} devices are connected to {router_id}."
    - takes: [router_id, wifi_channel]
      gives: [change_id]
      writes: true
      as:
        set_wifi_channel: Set the Wi-Fi channel that a broadband router uses.
        retuneWirelessRadio: Moves a home gateway's signal to another numbered frequency slot.
        change_wireless_channel: Moves a home router's Wi-Fi to the given channel.
      not:
        exclude_wifi_channel: Keep a broadband router from ever picking one channel.
        reportRadioInterference: Tells the provider that a numbered frequency slot is noisy near a home gateway.
        delete_channel_scan: Erases a home router's stored survey of the given channel.
      asks:
        - "Switch {router_id} to channel {wifi_channel}."
        - "wifi channel {wifi_channel} on {router_id} pls"
      answer: "{router_id} is now on channel {wifi_channel}, change {change_id}."
  chains:
    - calls: [get_account_router, gateway_throughput_probe]
      ask: "What speeds am I actually getting? My broadband account is {broadband_account}."
      answer: "Your router gets {down_mbps} Mbps down and {up_mbps} Mbps up."
    - calls: [get_account_router, set_wifi_channel]
      ask: "Move the Wi-Fi for account {broadband_account} to channel {wifi_channel}."
      answer: "Router {router_id} is on channel {wifi_channel} now, change {change_id}."

bulk_sms:
  values:
    campaign_id: "CMP-#####"
    list_id: "LST####"
    template_id: "TPL-???##"
    recipient_count: 300..95000
    char_count: 42..459
    send_job: "SND-######"
  tools:
    - takes: [campaign_id]
      gives: [list_id, template_id]
      as:
        get_sms_campaign_setup: Get the recipient list and template of an SMS campaign.
        textBlastIngredients: Shows which audience a bulk mailing to mobiles targeted and which wording it used.
        campaign_list_and_template: Returns the audience list and the message template that an SMS campaign used.
      not:
        get_sms_campaign_spend: Get the budget and the final cost of an SMS campaign.
        textBlastReplies: Shows what people wrote back after a bulk mailing to mobiles.
        campaign_owner_and_approver: Returns who drafted an SMS promotion and who signed it off.
      asks:
        - "Which list and template did {campaign_id} use?"
        - "audience + template for campaign {campaign_id}"
      answer: "Campaign {campaign_id} used list {list_id} and template {template_id}."
    - takes: [list_id]
      gives: [recipient_count]
      as:
        texting_audience_size: Tells how many people belong to a group for bulk messages.
        countSmsRecipients: Count the recipients on an SMS list.
        sms_list_size: Number of people on an SMS recipient list. Duplicates count once.
      not:
        texting_quiet_hours: Tells when a group must not be sent bulk messages.
        countSmsOptOuts: Count those who have left an SMS list.
        sms_consent_source: Form through which an SMS list's people signed up. Imports are marked.
      asks:
        - "How many people are on {list_id}?"
        - "size of list {list_id}"
      answer: "List {list_id} has {recipient_count} recipients."
    - takes: [template_id]
      gives: [char_count]
      as:
        sms_template_length: Length of an SMS template, in characters.
        measureSavedText: Counts the letters, spaces and symbols in a stored message for mobiles.
        template_character_count: Counts the characters in a saved SMS template.
      not:
        sms_template_language: Language in which an SMS template is written.
        previewStoredWording: Displays a saved message for mobiles with sample names filled in.
        placeholder_field_list: Names the variables that a saved SMS template expects.
      asks:
        - "How many characters is {template_id}?"
        - "is {template_id} too long? give me its length"
      answer: "Template {template_id} is {char_count} characters long."
    - takes: [template_id, list_id]
      gives: [send_job]
      writes: true
      as:
        send_bulk_sms: Send an SMS template to everyone on a list.
        launchTextBlast: Broadcasts a stored message to the mobiles of a whole audience right away.
        broadcast_sms_to_list: Texts a stored template to a whole recipient list. Sending starts right away.
      not:
        cancel_bulk_sms: Withdraw a queued SMS template before a list receives it.
        assignWelcomeText: Picks the stored message that future joiners of an audience will be greeted with.
        submit_sms_for_review: Asks compliance to vet a template for a recipient list. Nothing is sent.
      asks:
        - "Text {template_id} to everyone on {list_id}."
        - "send {template_id} to list {list_id} now"
      answer: "Template {template_id} is going out to {list_id} as job {send_job}."
  chains:
    - calls: [get_sms_campaign_setup, texting_audience_size]
      ask: "How many recipients are on the list that {campaign_id} targeted?"
      answer: "List {list_id} has {recipient_count} recipients."
    - calls: [get_sms_campaign_setup, send_bulk_sms]
      ask: "Send campaign {campaign_id}'s message to the same list again."
      answer: "I've sent {template_id} to {list_id} again, job {send_job}."

cell_towers:
  values:
    trouble_ticket: "NOC-######"
    sector_id: "SEC####?"
    mast_id: "MST-####"
    drop_pct: 0.15..7.80
    backup_minutes: 35..480
    tilt_deg: 10..16
    tilt_ref: "RET-#####"
  tools:
    - takes: [trouble_ticket]
      gives: [sector_id]
      as:
        get_ticket_cell_sector: Get the cell sector that a network trouble ticket concerns.
        ranIncidentSubject: Identifies which antenna face a radio fault report is about.
        sector_for_incident: Tells which cell sector a mobile network fault ticket is about.
      not:
        get_ticket_assignee: Get the engineer who is working on a cell network trouble ticket.
        ranOutageDeadline: Shows how soon a radio fault must be fixed under the service agreement.
        similar_cell_incidents: Finds older mobile network reports that resemble a fault ticket.
      asks:
        - "Which sector is {trouble_ticket} about?"
        - "affected sector on {trouble_ticket}"
      answer: "Ticket {trouble_ticket} concerns sector {sector_id}."
    - takes: [sector_id]
      gives: [drop_pct]
      as:
        ran_retainability_kpi: Share of conversations on an antenna face that were cut off unexpectedly.
        getSectorDropRate: Get the percentage of dropped calls in a cell sector.
        dropped_call_rate: Percentage of calls cut off in a mobile cell sector. Covers the last day.
      not:
        ran_spectrum_band: Frequencies on which an antenna face carries conversations.
        getSectorUserCount: Get the number of handsets attached to a cell sector.
        average_call_length: Typical duration of calls in a mobile cell sector. Covers the last day.
      asks:
        - "What's the call drop rate on {sector_id}?"
        - "dropped calls % {sector_id}"
      answer: "Sector {sector_id} drops {drop_pct}% of calls."
    - takes: [mast_id]
      gives: [backup_minutes]
      as:
        mast_battery_runtime: Minutes that a cell mast can run on its backup battery.
        towerPowerAutonomy: Says how long a base station would stay on air without mains.
        tower_backup_runtime: How long a cell tower's battery lasts if the mains fails.
      not:
        mast_battery_vendor: Firm that supplied the backup cells for a mobile mast.
        baseStationPowerBill: Says what a radio site spent on mains electricity last month.
        tower_wind_tolerance: How strong a gale a cell tower can withstand.
      asks:
        - "If the power goes, how long will {mast_id} stay up?"
        - "battery runtime at mast {mast_id}"
      answer: "Mast {mast_id} can run for {backup_minutes} minutes on battery."
    - takes: [sector_id, tilt_deg]
      gives: [tilt_ref]
      writes: true
      as:
        set_antenna_tilt: Set the downtilt of a cell sector's antenna, in degrees.
        retAdjustBeam: Remotely angles a radio panel towards the ground by a chosen amount.
        adjust_sector_tilt: Angles a cell sector's antenna downward to the chosen degrees.
      not:
        set_antenna_azimuth: Turn a cell sector's antenna sideways to a compass bearing.
        ranCabinetCooling: Remotely sets the thermostat for a radio panel's electronics to a chosen value.
        log_surveyed_tilt: Notes the degrees that a rigger measured on a sector. Nothing is moved.
      asks:
        - "Tilt {sector_id} down to {tilt_deg} degrees."
        - "set downtilt {tilt_deg} on sector {sector_id}"
      answer: "Sector {sector_id} is tilted to {tilt_deg} degrees, change {tilt_ref}."
  chains:
    - calls: [get_ticket_cell_sector, ran_retainability_kpi]
      ask: "How bad is the drop rate in the sector from ticket {trouble_ticket}?"
      answer: "Sector {sector_id} is dropping {drop_pct}% of calls."
    - calls: [get_ticket_cell_sector, set_antenna_tilt]
      ask: "For {trouble_ticket}, set the affected sector's downtilt to {tilt_deg} degrees."
      answer: "I've set {sector_id} to {tilt_deg} degrees, reference {tilt_ref}."

fibre_network:
  values:
    circuit_ref: "FC-######"
    cable_id: "CBL-??###"
    strand_no: 10..288
    loss_db: 0.40..9.80
    spare_strands: 10..144
    technician: [Halvorsen, Adeyemi, Castellano, Brandvold, Mirzoyan]
    splice_job: "SPL-#####"
  tools:
    - takes: [circuit_ref]
      gives: [cable_id, strand_no]
      as:
        get_circuit_fibre: Get the cable and the strand that carry a fibre circuit.
        opticalServiceAllocation: Shows which sheath, and which glass core within it, a leased line runs on.
        circuit_cable_and_strand: Returns the fibre cable and strand number that a leased circuit runs on.
      not:
        get_circuit_bandwidth: Get the capacity that was sold on a fibre circuit.
        opticalUptimePromise: Shows what availability is guaranteed for a leased line, and the penalty for missing it.
        circuit_client_and_term: Returns who leases a fibre link and for how many months.
      asks:
        - "Which cable and strand is {circuit_ref} on?"
        - "fibre assignment for {circuit_ref}"
      answer: "Circuit {circuit_ref} is on strand {strand_no} of {cable_id}."
    - takes: [cable_id, strand_no]
      gives: [loss_db]
      as:
        otdr_attenuation: How much light fades along one core of an optical sheath.
        getStrandLoss: Get the signal loss on a strand of a fibre cable.
        fibre_strand_attenuation: Decibels of light lost along one strand of a cable. From the latest test.
      not:
        core_jacket_colour: How one core of an optical sheath is colour coded.
        getStrandConnector: Get the plug type that ends a strand of a fibre cable.
        fibre_wavelength_plan: Channels of light assigned to one strand. From the latest design.
      asks:
        - "What's the loss on strand {strand_no} of {cable_id}?"
        - "attenuation, {cable_id} fibre {strand_no}"
      answer: "Strand {strand_no} of {cable_id} loses {loss_db} dB."
    - takes: [cable_id]
      gives: [spare_strands]
      as:
        count_dark_fibres: Count the unused strands in a fibre cable.
        sheathSpareCapacity: Tells how many optical cores remain free for new services.
        spare_fibre_count: How many strands of an optical cable are still free.
      not:
        count_cable_joints: Count the splice closures along a fibre cable.
        sheathArmourType: Tells what protects the optical cores against rodents and digging.
        fibre_cut_history: How often an optical cable has been severed in the past.
      asks:
        - "How many spare fibres in {cable_id}?"
        - "dark strands left on {cable_id}?"
      answer: "Cable {cable_id} has {spare_strands} spare strands."
    - takes: [cable_id, strand_no, technician]
      gives: [splice_job]
      writes: true
      as:
        order_fibre_splice: Order a technician to splice a broken strand of a cable.
        assignFusionRepair: Gives a named engineer the job of rejoining one snapped optical core.
        assign_splice_job: Sends a technician to rejoin a broken strand in a fibre cable.
      not:
        order_fibre_relabel: Order a technician to put new tags on a cable's strand.
        praiseFieldEngineer: Commends a named worker for a neat job on one optical core.
        reject_splice_invoice: Refuses a technician's bill for past work on a fibre strand.
      asks:
        - "Have {technician} splice strand {strand_no} on {cable_id}."
        - "{cable_id} fibre {strand_no} is broken, give the repair to {technician}"
      answer: "{technician} will splice strand {strand_no} of {cable_id}, job {splice_job}."
  chains:
    - calls: [get_circuit_fibre, otdr_attenuation]
      ask: "How much optical loss is there on circuit {circuit_ref}?"
      answer: "Its strand, number {strand_no} in {cable_id}, loses {loss_db} dB."
    - calls: [get_circuit_fibre, order_fibre_splice]
      ask: "The fibre for {circuit_ref} has snapped. Send {technician} to splice it."
      answer: "{technician} has job {splice_job} for strand {strand_no} of {cable_id}."

office_voip:
  values:
    extension: 2000..8999
    mailbox_id: "VM-#####"
    unheard_count: 10..64
    call_queue: [Billing Desk, Tech Support, New Sales, Renewals, Front Desk]
    hold_seconds: 15..780
    ring_seconds: 10..60
    pbx_change: "PBX-#####"
  tools:
    - takes: [extension]
      gives: [mailbox_id, call_queue]
      as:
        get_extension_config: Get the voicemail box and the call queue of an office extension.
        pbxSeatProfile: Shows which message store and which hunt group a desk line belongs to.
        extension_mailbox_and_queue: Returns the voicemail box and the queue that a desk extension belongs to.
      not:
        get_extension_headset: Get the audio gear and firmware in use at an office extension.
        pbxDiallingRights: Shows whether a desk line may ring abroad or use premium services.
        extension_talk_time: Returns the minutes that a desk spent on calls today.
      asks:
        - "Which mailbox and queue does extension {extension} have?"
        - "voicemail box and call queue for ext {extension}"
      answer: "Extension {extension} has mailbox {mailbox_id} and is in {call_queue}."
    - takes: [mailbox_id]
      gives: [unheard_count]
      as:
        pbx_message_waiting: Tells how many recordings left by callers have not been played yet.
        countNewVoicemails: Count the unheard messages in an office voicemail box.
        unheard_voicemail_count: How many messages in a voicemail box have not been played.
      not:
        pbx_greeting_script: Tells what callers hear before they leave a recording.
        countErasedVoicemails: Count the items in an office mailbox's bin.
        voicemail_retention_days: How long messages in a box are kept. Older ones are purged.
      asks:
        - "How many new voicemails in {mailbox_id}?"
        - "unplayed messages on {mailbox_id}"
      answer: "Mailbox {mailbox_id} has {unheard_count} unheard messages."
    - takes: [call_queue]
      gives: [hold_seconds]
      as:
        call_queue_wait: Average time that callers are waiting in a call queue.
        acdSpeedOfAnswer: Seconds people typically spend on hold before a hunt group picks up.
        average_queue_hold: Average seconds that callers spend on hold in a phone queue.
      not:
        call_queue_music: Tune that is played to callers in a phone queue.
        acdAgentsOnDuty: Staff who are signed in to pick up for a hunt group.
        average_wrap_up: Typical seconds that a queue's agents spend on notes after hanging up.
      asks:
        - "How long are callers waiting for {call_queue}?"
        - "avg hold time, {call_queue}"
      answer: "Callers to {call_queue} wait {hold_seconds} seconds on average."
    - takes: [extension, ring_seconds]
      gives: [pbx_change]
      writes: true
      as:
        set_ring_timeout: Set how many seconds an extension rings before going to voicemail.
        pbxNoAnswerDelay: Changes the wait until an unattended desk line diverts callers to leave a message.
        voicemail_ring_delay: Changes how long a desk extension rings before voicemail answers.
      not:
        set_recording_limit: Set how many seconds a voicemail left for an extension may last.
        pbxScreenDimTimer: Changes the wait until an idle desk handset darkens its display.
        test_ring_extension: Makes a desk phone sound once for some seconds. Used to check the wiring.
      asks:
        - "Let {extension} ring {ring_seconds} seconds before voicemail."
        - "voicemail picks up too fast on ext {extension}, make it {ring_seconds}s"
      answer: "Extension {extension} now rings for {ring_seconds} seconds, change {pbx_change}."
  chains:
    - calls: [get_extension_config, pbx_message_waiting]
      ask: "How many unheard voicemails does extension {extension} have?"
      answer: "Its mailbox, {mailbox_id}, has {unheard_count} unheard messages."
    - calls: [get_extension_config, call_queue_wait]
      ask: "What's the average hold time in the queue that ext {extension} answers?"
      answer: "Callers to {call_queue} wait {hold_seconds} seconds."

travel_esim:
  values:
    country: [Portugal, Vietnam, Canada, Morocco, Chile, Iceland]
    bundle_code: "RB-???##"
    bundle_price: 4.50..49.00
    validity_days: 10..90
    esim_id: "ES#########"
    roaming_mb: 85..19000
    activation_ref: "ACT-######"
  tools:
    - takes: [country]
      gives: [bundle_code]
      as:
        cheapest_roaming_bundle: Find the cheapest travel eSIM bundle for a country.
        bestValueAbroadPack: Picks the lowest-priced mobile data offer for visitors to a nation.
        lowest_price_roaming_pack: Returns the cheapest eSIM data bundle that works in a country.
      not:
        roaming_partner_network: Find the carrier that a travel eSIM connects to in a country.
        abroadIdRequirement: Says which documents a nation demands from visitors buying mobile data.
        largest_roaming_pack: Returns the eSIM offer with the most gigabytes for a country.
      asks:
        - "What's the cheapest eSIM bundle for {country}?"
        - "off to {country}, lowest priced data pack?"
      answer: "The cheapest bundle for {country} is {bundle_code}."
    - takes: [bundle_code]
      gives: [bundle_price, validity_days]
      as:
        travel_pack_terms: Says what a data offer for use abroad costs and how long it lasts.
        getBundlePriceValidity: Get the price and days of validity of a roaming eSIM bundle.
        bundle_price_and_days: Cost of a travel eSIM bundle, with the days it lasts.
      not:
        travel_pack_tethering: Says whether a data offer for use abroad can be shared with a laptop.
        getBundleReviews: Get buyers' ratings and comments on a roaming eSIM bundle.
        compatible_esim_handsets: Phone models on which a travel bundle can be installed.
      asks:
        - "How much is {bundle_code} and how long is it good for?"
        - "price + validity of {bundle_code}"
      answer: "{bundle_code} costs {bundle_price} and lasts {validity_days} days."
    - takes: [esim_id]
      gives: [roaming_mb]
      as:
        esim_roaming_usage: Megabytes that a travel eSIM has used while roaming.
        overseasDataConsumed: Totals the internet traffic a digital SIM profile has run up on foreign networks.
        roaming_data_used: Totals the data a travel eSIM has consumed abroad. Given in megabytes.
      not:
        esim_install_code: String that a traveller types to load a roaming eSIM.
        overseasCallsMade: Lists the conversations a digital SIM profile has had on foreign networks.
        roaming_apn_settings: Access point values a travel eSIM needs for data. Given per platform.
      asks:
        - "How much data has {esim_id} used abroad?"
        - "roaming usage so far on {esim_id}"
      answer: "{esim_id} has used {roaming_mb} MB while roaming."
    - takes: [esim_id, bundle_code]
      gives: [activation_ref]
      writes: true
      as:
        activate_roaming_bundle: Activate a roaming bundle on a travel eSIM.
        provisionAbroadPack: Loads a foreign data offer onto a digital SIM profile, ready for use.
        start_roaming_pack: Loads a travel data bundle onto an eSIM and switches it on.
      not:
        refund_roaming_bundle: Return the money for a bundle that a travel eSIM never used.
        disableAutoRenewal: Stops a foreign data offer from being bought again for a digital SIM profile.
        wishlist_travel_pack: Saves a bundle for an eSIM's owner to consider later. Nothing is bought.
      asks:
        - "Activate {bundle_code} on {esim_id}."
        - "Just landed, switch on pack {bundle_code} for my eSIM {esim_id}"
      answer: "{bundle_code} is active on {esim_id}, reference {activation_ref}."
  chains:
    - calls: [cheapest_roaming_bundle, travel_pack_terms]
      ask: "What does the cheapest bundle for {country} cost, and how many days do I get?"
      answer: "{bundle_code} costs {bundle_price} and lasts {validity_days} days."
    - calls: [cheapest_roaming_bundle, activate_roaming_bundle]
      ask: "Put the cheapest {country} bundle on {esim_id}."
      answer: "I've activated {bundle_code} on {esim_id}; the reference is {activation_ref}."
