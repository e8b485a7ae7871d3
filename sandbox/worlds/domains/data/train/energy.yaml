# Model-written domains for the train split.

home_electricity:
  values:
    account_no: "EL-########"
    meter_serial: "E##?######"
    tariff: [Night Saver, Flat Standard, Green Fixed, Weekend Flex, Tracker Plus]
    unit_cents: 14.20..41.90
    month_kwh: 95..880
    register_value: 10000..99999
    reading_ref: "RDG-######"
  tools:
    - takes: [account_no]
      gives: [meter_serial, tariff]
      as:
        electricity_account_setup: Get the meter and the tariff on a household electricity account.
        powerSupplyProfile: Shows which measuring device and price plan a domestic customer has.
        account_meter_and_tariff: Returns an electricity customer's meter serial. Also names their price plan.
      not:
        overdue_energy_bills: Get the arrears on a household electricity account. Late fees are shown separately.
        powerSupplyFuelMix: Shows which sources generate the energy that a domestic customer buys.
        account_holder_and_email: Returns an electricity customer's name. Also gives the inbox for their bills.
      asks:
        - "Which meter and tariff are on account {account_no}?"
        - "I'm {account_no}. What plan am I on and what's my meter serial?"
      answer: "Account {account_no} has meter {meter_serial} and is on {tariff}."
    - takes: [tariff]
      gives: [unit_cents]
      as:
        power_plan_kwh_price: What each kilowatt-hour costs under a domestic supply plan.
        getTariffUnitRate: Get the unit rate of an electricity tariff, in cents.
        tariff_price_per_kwh: Cents charged per kilowatt-hour on an electricity tariff.
      not:
        power_plan_exit_fee: What it costs to leave a domestic supply plan early.
        getTariffStandingCharge: Get the fixed daily charge of an electricity tariff, in cents.
        tariff_contract_length: Months for which a customer is tied to an electricity tariff.
      asks:
        - "What's the unit rate on {tariff}?"
        - "price per kWh, {tariff}"
      answer: "{tariff} costs {unit_cents} cents per kWh."
    - takes: [meter_serial]
      gives: [month_kwh]
      as:
        meter_monthly_usage: Electricity used through a meter so far this month.
        consumptionToDate: Totals the kilowatt-hours a household's device has clocked since the first.
        get_meter_month_consumption: Kilowatt-hours consumed on an electricity meter this month.
      not:
        supply_interruption_log: Power cuts detected by an electricity meter. Covers this month.
        supplyVoltageNow: Reads the volts that a household's device is measuring at present.
        get_meter_signal_quality: Strength of the radio link on a smart electricity meter.
      asks:
        - "How much have I used this month on meter {meter_serial}?"
        - "kWh so far this month {meter_serial}"
      answer: "Meter {meter_serial} has used {month_kwh} kWh this month."
    - takes: [meter_serial, register_value]
      gives: [reading_ref]
      writes: true
      as:
        submit_electricity_reading: Submit a reading taken from an electricity meter.
        reportDialFigure: Sends the supplier the number now showing on a home's power counter.
        submit_meter_reading: Gives the electricity supplier a reading taken from a meter. It is used for the next bill.
      not:
        challenge_billed_figure: Dispute a reading that was used to charge for an electricity meter.
        setDialAlert: Arranges a message for when a home's power counter reaches some number.
        withdraw_meter_reading: Takes back a mistyped figure given earlier to the electricity supplier.
      asks:
        - "My meter {meter_serial} says {register_value}, please submit that."
        - "new reading {register_value} for {meter_serial}"
      answer: "Reading {register_value} is submitted, reference {reading_ref}."
  chains:
    - calls: [electricity_account_setup, power_plan_kwh_price]
      ask: "What do I pay per kWh? Account {account_no}."
      answer: "You're on {tariff}, at {unit_cents} cents per kWh."
    - calls: [electricity_account_setup, submit_electricity_reading]
      ask: "Send in a reading of {register_value} for the meter on account {account_no}."
      answer: "I've submitted {register_value} for meter {meter_serial}, reference {reading_ref}."

grid_operations:
  values:
    supply_point: "SPN-#######"
    feeder_id: "FDR-###?"
    transformer_id: "TX-####"
    loading_pct: 28..118
    customers_off: 12..5400
    crew_id: "CREW-##"
    callout_ref: "OUT-#####"
  tools:
    - takes: [supply_point]
      gives: [feeder_id]
      as:
        get_supplying_feeder: Get the grid feeder that serves a supply point.
        upstreamCircuitLookup: Identifies which distribution line brings power to a customer's connection.
        feeder_for_connection: Finds the distribution feeder that powers a given supply point on the grid.
      not:
        get_supply_fuse_rating: Get the size of the main fuse at a grid supply point.
        connectionPhaseLookup: Identifies whether a customer receives single-phase or three-phase power.
        fee_for_connection: Finds the yearly distribution charge paid for a given supply point.
      asks:
        - "Which feeder is {supply_point} on?"
        - "circuit serving {supply_point}"
      answer: "Supply point {supply_point} is on feeder {feeder_id}."
    - takes: [feeder_id]
      gives: [customers_off]
      as:
        blackout_impact: Number of homes and businesses now without electricity on a distribution circuit.
        countFeederCustomersOff: Count the customers who are currently off supply on a grid feeder.
        feeder_customers_off: How many customers on a grid feeder are without supply now.
      not:
        blackout_cause: Reason why homes and businesses lost electricity on a distribution circuit.
        countFeederPoles: Count the wooden poles that carry a grid feeder.
        feeder_outage_duration: How many minutes a feeder has been without power.
      asks:
        - "How many customers are off on {feeder_id}?"
        - "size of the outage on feeder {feeder_id}"
      answer: "{customers_off} customers are off supply on {feeder_id}."
    - takes: [transformer_id]
      gives: [loading_pct]
      as:
        transformer_loading: Present load on a grid transformer, as a percentage of its rating.
        scadaStepDownUtilisation: Tells how much of a substation unit's capacity is being used.
        get_transformer_utilisation: Percentage of a substation transformer's capacity in use. Refreshed every minute.
      not:
        transformer_tap_position: Present setting of the voltage tap changer on a grid transformer.
        scadaStepDownAge: Tells how many years a substation unit has been in use.
        get_transformer_oil_level: Percentage to which a transformer's coolant tank is filled. Refreshed every hour.
      asks:
        - "How heavily loaded is {transformer_id}?"
        - "{transformer_id} load %"
      answer: "Transformer {transformer_id} is at {loading_pct}% of its rating."
    - takes: [feeder_id, crew_id]
      gives: [callout_ref]
      writes: true
      as:
        dispatch_line_crew: Dispatch a line crew to repair a grid feeder.
        omsAssignFaultTeam: Sends a field gang out to restore power on a distribution circuit.
        send_crew_to_feeder: Assigns a crew to go and fix a fault on a distribution feeder.
      not:
        stand_down_line_crew: Call a line crew back from a grid feeder.
        omsApproveTeamOvertime: Authorises extra pay for a field gang's hours on a distribution circuit.
        send_crew_feeder_diagram: Emails a crew the wiring drawing of a distribution feeder.
      asks:
        - "Send {crew_id} to fix {feeder_id}."
        - "fault on {feeder_id}, dispatch {crew_id}"
      answer: "{crew_id} is dispatched to {feeder_id}, callout {callout_ref}."
  chains:
    - calls: [get_supplying_feeder, blackout_impact]
      ask: "Power's out at {supply_point}. How many customers on that circuit are off?"
      answer: "Feeder {feeder_id} has {customers_off} customers off supply."
    - calls: [get_supplying_feeder, dispatch_line_crew]
      ask: "Get {crew_id} out to repair the feeder that serves {supply_point}."
      answer: "I've dispatched {crew_id} to {feeder_id} under {callout_ref}."

propane_supply:
  values:
    customer_no: "LPG-#####"
    tank_serial: "TK??#####"
    fill_pct: 10..85
    litres: 200..2000
    quote_total: 140.00..1650.00
    delivery_ref: "GD-######"
    inspection_ref: "GSI-####"
  tools:
    - takes: [customer_no]
      gives: [tank_serial]
      as:
        get_propane_tank: Get the serial of the propane tank installed for a customer.
        lpgVesselOnAccount: Shows which bulk gas container a household has been supplied with.
        customer_gas_tank: Looks up the bulk propane tank that a gas customer has.
      not:
        supply_agreement_terms: Get the conditions signed by a propane customer. Includes the notice period.
        lpgAppliancesOnAccount: Shows which boilers and cookers a household runs on bulk gas.
        customer_gas_spend: Looks up what a customer paid for propane last winter.
      asks:
        - "What's my tank's serial? Customer {customer_no}."
        - "tank on account {customer_no}"
      answer: "Customer {customer_no} has tank {tank_serial}."
    - takes: [tank_serial]
      gives: [fill_pct]
      as:
        lpg_gauge_telemetry: Remote reading of how much gas remains in a bulk vessel.
        checkPropaneLevel: Check how full a propane tank is, in percent.
        propane_tank_gauge: Percent of gas remaining in a propane tank. Read remotely every night.
      not:
        lpg_valve_telemetry: Remote reading of whether a bulk gas vessel's outlet is open.
        vesselHireCharge: Check the yearly rent for a propane tank.
        propane_tank_age: Years since a gas tank was manufactured. Read from its data plate.
      asks:
        - "How full is {tank_serial}?"
        - "gas left in tank {tank_serial}?"
      answer: "Tank {tank_serial} is {fill_pct}% full."
    - takes: [customer_no, litres]
      gives: [quote_total]
      as:
        quote_propane_delivery: Quote the price of delivering some litres of propane to a customer.
        lpgRefillEstimate: Works out what a household would pay for a given volume of bulk gas.
        propane_refill_price: Calculates what a customer would pay for so many litres of propane.
      not:
        propane_delivery_wait: Days a customer would wait for some litres of propane to arrive.
        lpgDurationEstimate: Works out how many weeks a given volume of gas would last a household.
        propane_refill_points: Calculates the loyalty reward a customer would earn on so many litres.
      asks:
        - "What would {litres} litres cost me? I'm {customer_no}."
        - "quote {customer_no} for {litres} L"
      answer: "{litres} litres would cost {quote_total}."
    - takes: [tank_serial, litres]
      gives: [delivery_ref]
      writes: true
      as:
        order_propane_fill: Order litres of propane to be delivered into a tank.
        bookLpgTanker: Arranges for a lorry to top up a bulk gas vessel by a given volume.
        book_propane_top_up: Books a delivery of so many litres of gas for a propane tank.
      not:
        report_propane_loss: Report that litres of propane have leaked out of a tank.
        bookLpgPumpOut: Arranges for a lorry to drain a given volume from a bulk gas vessel.
        set_propane_low_alert: Warns the owner whenever a tank falls below so many litres of gas.
      asks:
        - "Deliver {litres} litres to tank {tank_serial}."
        - "can I get {litres} L put in {tank_serial}"
      answer: "{litres} litres are ordered for {tank_serial}, delivery {delivery_ref}."
    - takes: [tank_serial]
      gives: [inspection_ref]
      writes: true
      as:
        book_tank_safety_check: Book a safety inspection of a propane tank.
        lpgEngineerExamination: Arranges for a technician to test that a bulk gas vessel is sound.
        book_tank_inspection: Books an engineer to examine a propane tank for safety. The visit is free.
      not:
        refresh_vessel_paint: Book a new coat of enamel for a propane tank.
        lpgEngineerUplift: Arranges for a technician to take a bulk gas vessel away for good.
        request_tank_safety_sign: Has a new warning notice posted out for a propane tank.
      asks:
        - "Tank {tank_serial} needs its safety check, please book it."
        - "get {tank_serial} inspected"
      answer: "The inspection of {tank_serial} is booked as {inspection_ref}."
  chains:
    - calls: [get_propane_tank, lpg_gauge_telemetry]
      ask: "Customer {customer_no} here, how much gas have I got left?"
      answer: "Your tank, {tank_serial}, is {fill_pct}% full."
    - calls: [get_propane_tank, order_propane_fill]
      ask: "Please order {litres} litres for my tank. My customer number is {customer_no}."
      answer: "I've ordered {litres} litres for {tank_serial}, delivery {delivery_ref}."

rooftop_solar:
  values:
    system_id: "PV-######"
    inverter_sn: "INV??#####"
    battery_id: "BAT-#####"
    today_kwh: 3.20..64.00
    charge_pct: 10..99
    reserve_pct: 10..60
    setting_ref: "CFG-#####"
  tools:
    - takes: [system_id]
      gives: [inverter_sn, battery_id]
      as:
        list_solar_equipment: List the inverter and the battery of a rooftop solar system.
        pvHardwareSerials: Identifies the DC-to-AC converter and the storage unit in a home installation.
        solar_inverter_and_battery: Returns the serials of the inverter and battery in a home solar installation.
      not:
        list_solar_installers: List the firms that fitted and certified a rooftop solar system.
        pvArrayGeometry: Gives the tilt and the area of the panels in a home installation.
        solar_grant_and_loan: Returns the subsidy and the credit that paid for a home solar system.
      asks:
        - "Which inverter and battery does {system_id} have?"
        - "hardware serials for solar system {system_id}"
      answer: "System {system_id} has inverter {inverter_sn} and battery {battery_id}."
    - takes: [inverter_sn]
      gives: [today_kwh]
      as:
        pv_daily_yield: Kilowatt-hours that the panels have fed through a converter since sunrise.
        getSolarGenerationToday: Get the energy that a solar inverter has produced today.
        inverter_yield_today: Solar energy generated by an inverter so far today, in kilowatt-hours.
      not:
        pv_daily_faults: Error codes that the panels' converter has thrown since sunrise.
        getSolarForecastTomorrow: Get the energy that a solar inverter should produce tomorrow.
        inverter_efficiency_today: Share of incoming solar power that an inverter is converting without loss.
      asks:
        - "How much has {inverter_sn} generated today?"
        - "today's kWh from inverter {inverter_sn}"
      answer: "Inverter {inverter_sn} has generated {today_kwh} kWh today."
    - takes: [battery_id]
      gives: [charge_pct]
      as:
        solar_battery_charge: Current state of charge of a home solar battery.
        storageUnitFullness: Tells what percentage of a PV accumulator is filled at the moment.
        home_battery_charge: How full a home solar battery is at the moment. Given as a percentage.
      not:
        lifetime_cycle_count: Number of times a home solar battery has been emptied.
        storageUnitWarmth: Tells how hot the cells of a PV accumulator are at the moment.
        home_battery_health: How much a solar battery has degraded since new. Given as a percentage.
      asks:
        - "How charged is {battery_id}?"
        - "battery {battery_id} level"
      answer: "Battery {battery_id} is at {charge_pct}%."
    - takes: [battery_id, reserve_pct]
      gives: [setting_ref]
      writes: true
      as:
        set_battery_backup_reserve: Set the percentage that a solar battery keeps for power cuts.
        storageDischargeFloor: Stops a PV accumulator draining below a chosen level, saving the rest for blackouts.
        change_battery_reserve: Changes the minimum level a home solar battery holds back for blackouts.
      not:
        set_battery_charge_ceiling: Set the percentage above which a solar battery stops filling.
        storageSellNow: Exports a chosen share of a PV accumulator's energy to the grid at once.
        change_battery_fan_speed: Changes the level at which a home battery's cooling runs.
      asks:
        - "Keep {reserve_pct}% in {battery_id} for outages."
        - "set backup reserve on {battery_id} to {reserve_pct} percent"
      answer: "{battery_id} now keeps {reserve_pct}% in reserve, change {setting_ref}."
  chains:
    - calls: [list_solar_equipment, pv_daily_yield]
      ask: "What have my panels made today? The system is {system_id}."
      answer: "Your inverter, {inverter_sn}, has generated {today_kwh} kWh today."
    - calls: [list_solar_equipment, set_battery_backup_reserve]
      ask: "Storm coming. Have the battery on system {system_id} hold {reserve_pct}% for backup."
      answer: "Battery {battery_id} will hold {reserve_pct}%; the reference is {setting_ref}."

ev_charging:
  values:
    rfid_card: "EVC-#######"
    session_id: "CS########"
    charger_id: "CP-????#"
    delivered_kwh: 4.50..82.00
    max_kw: 11..350
    hold_minutes: 10..45
    hold_ref: "RSV-#####"
  tools:
    - takes: [rfid_card]
      gives: [session_id]
      as:
        latest_charging_session: Find the latest EV charging session started with a card.
        lastPlugInByToken: Gives the ID of the most recent top-up that a driver's fob authorised.
        card_last_charge_session: Returns the most recent session in which an EV card was used to charge.
      not:
        charging_card_expiry: Find when an EV charging card stops being valid.
        lastInvoiceByToken: Gives the most recent monthly statement for a driver's fob.
        card_linked_vehicle: Returns the electric car to which a charge card is registered.
      asks:
        - "What was the last session on card {rfid_card}?"
        - "most recent charge for {rfid_card}, need the id"
      answer: "The latest session on {rfid_card} is {session_id}."
    - takes: [session_id]
      gives: [delivered_kwh, charger_id]
      as:
        get_session_energy: Get the energy delivered in an EV charging session and the charger used.
        plugInRecap: Says how many kilowatt-hours a car took during one top-up, and from which post.
        session_kwh_and_charger: Kilowatt-hours that a car received in a charging session, plus the charger's ID.
      not:
        get_session_idle_fee: Get the penalty for overstaying an EV charging session and the minutes billed.
        plugInStopReason: Says why a car's top-up ended, and who ended it.
        session_cost_and_tax: Money that a driver paid for a charging session, plus the tax share.
      asks:
        - "How many kWh went in during {session_id}, and on what charger?"
        - "energy and charger for session {session_id}"
      answer: "Session {session_id} delivered {delivered_kwh} kWh on {charger_id}."
    - takes: [charger_id]
      gives: [max_kw]
      as:
        evse_top_speed: Highest number of kilowatts that a post can feed into a car.
        getChargerMaxPower: Get the maximum power output of an EV charger.
        charger_peak_power: Maximum kilowatts an EV charger can supply. Taken from its rating plate.
      not:
        evse_plug_types: Kinds of connector that a post offers to a car.
        getChargerUptime: Get the share of time that an EV charger was working.
        charger_peak_hours: Times when an EV charger is usually busiest. Taken from past use.
      asks:
        - "How fast can {charger_id} charge?"
        - "max kW on {charger_id}"
      answer: "Charger {charger_id} delivers up to {max_kw} kW."
    - takes: [charger_id, hold_minutes]
      gives: [hold_ref]
      writes: true
      as:
        reserve_ev_charger: Reserve an EV charger for a number of minutes.
        evseHoldForDriver: Keeps a charging post free for a while so nobody else plugs in.
        hold_charger_for_me: Keeps an EV charger reserved for the driver for some minutes.
      not:
        reboot_ev_charger: Restart an EV charger after a number of minutes.
        evsePauseDelivery: Interrupts the flow to a plugged-in car for a while, then resumes.
        report_charger_wait: Tells the operator that a driver queued some minutes for an EV charger.
      asks:
        - "Hold {charger_id} for me for {hold_minutes} minutes."
        - "reserve {charger_id}, I'm {hold_minutes} min away"
      answer: "{charger_id} is held for {hold_minutes} minutes, reservation {hold_ref}."
  chains:
    - calls: [latest_charging_session, get_session_energy, evse_top_speed]
      ask: "What's the max power of the charger I last used with card {rfid_card}?"
      answer: "That was {charger_id}, which delivers up to {max_kw} kW."
    - calls: [get_session_energy, reserve_ev_charger]
      ask: "Reserve the same charger as in session {session_id} for {hold_minutes} minutes."
      answer: "I've reserved {charger_id} for {hold_minutes} minutes under {hold_ref}."

wind_farm:
  values:
    alarm_id: "ALM-######"
    turbine_id: "WTG-###"
    output_kw: 150..5600
    gearbox_c: 48..92
    limit_kw: 500..3000
    curtail_ref: "CUR-#####"
  tools:
    - takes: [alarm_id]
      gives: [turbine_id]
      as:
        get_alarm_turbine: Get the wind turbine that raised an alarm.
        windEventSourceUnit: Identifies which generator on the farm a fault notification came from.
        turbine_behind_alert: Tells which turbine on the wind farm triggered an alarm.
      not:
        get_alarm_severity: Get how serious a wind turbine alarm is.
        windEventAcknowledger: Identifies which operator on the farm accepted a fault notification.
        turbine_alert_remedy: Tells which steps the manual prescribes for a wind farm alarm.
      asks:
        - "Which turbine threw {alarm_id}?"
        - "source of alarm {alarm_id}"
      answer: "Alarm {alarm_id} came from {turbine_id}."
    - takes: [turbine_id]
      gives: [output_kw]
      as:
        wtg_live_generation: Kilowatts that one wind machine is feeding into the grid at this instant.
        readTurbinePower: Read the current power output of a wind turbine.
        turbine_live_output: Power that a wind turbine is generating now, in kilowatts.
      not:
        wtg_live_yaw: Compass direction that one wind machine is facing at this instant.
        readTurbineRotorSpeed: Read the current revolutions per minute of a wind turbine.
        turbine_lifetime_revenue: Money that a turbine's power has earned since it was built.
      asks:
        - "What's {turbine_id} producing right now?"
        - "kW on {turbine_id}"
      answer: "{turbine_id} is producing {output_kw} kW."
    - takes: [turbine_id]
      gives: [gearbox_c]
      as:
        turbine_gearbox_temperature: Oil temperature in a wind turbine's gearbox.
        drivetrainHeatCheck: Reports how hot the transmission lubricant in a nacelle is running.
        get_gearbox_oil_temp: Shows how hot a wind turbine's gearbox oil is. Measured in the sump.
      not:
        gear_step_up_ratio: Speed increase provided by a wind turbine's gearbox.
        bladeIceCheck: Reports how much frost has built up on a wind rotor.
        get_gearbox_oil_debris: Shows how many metal particles a turbine's lubricant carries. Measured in the filter.
      asks:
        - "Gearbox temp on {turbine_id}?"
        - "Is {turbine_id}'s gearbox oil running hot? Give me the number."
      answer: "The gearbox oil in {turbine_id} is at {gearbox_c} °C."
    - takes: [turbine_id, limit_kw]
      gives: [curtail_ref]
      writes: true
      as:
        curtail_wind_turbine: Limit a wind turbine's output to a number of kilowatts.
        wtgDerate: Imposes a ceiling on how much power one generator on the farm may produce.
        cap_turbine_output: Caps the power a wind turbine may produce at some kilowatts.
      not:
        bid_wind_turbine: Offer kilowatts of a wind turbine's output on tomorrow's market.
        wtgUnderperformAlert: Notifies staff whenever one generator on the farm drops below some power.
        log_turbine_output: Enters a manual reading of a turbine's power in the wind farm diary.
      asks:
        - "Curtail {turbine_id} to {limit_kw} kW."
        - "don't let {turbine_id} go above {limit_kw} kilowatts"
      answer: "{turbine_id} is limited to {limit_kw} kW, reference {curtail_ref}."
  chains:
    - calls: [get_alarm_turbine, turbine_gearbox_temperature]
      ask: "Check the gearbox temperature on the turbine behind {alarm_id}."
      answer: "Turbine {turbine_id} has its gearbox oil at {gearbox_c} °C."
    - calls: [get_alarm_turbine, curtail_wind_turbine]
      ask: "Whichever turbine raised {alarm_id}, derate it to {limit_kw} kW."
      answer: "I've limited {turbine_id} to {limit_kw} kW under {curtail_ref}."

power_trading:
  values:
    trade_id: "TRD#######"
    counterparty: [Norvane Power, Kestrel Volt, Brightfen Energy, Ostmark Supply, Tallowmere Trading]
    credit_left: 15000..900000
    contract: [Winter Baseload, Summer Peak, Weekend Block, Month Ahead, Evening Peak]
    price_mwh: 42.00..188.00
    buy_mwh: 10..500
    order_ref: "BUY-######"
  tools:
    - takes: [trade_id]
      gives: [counterparty, contract]
      as:
        get_power_trade: Get the counterparty and the contract of a wholesale power trade.
        etrmDealParticulars: Shows who an electricity deal was struck with, and for which product.
        power_deal_party_and_product: Names the other firm in a wholesale electricity trade and the contract traded.
      not:
        brokerage_and_clearing: Get the charges levied on a wholesale power trade. Taxes are excluded.
        etrmDealApprovals: Shows which of our managers signed off an electricity deal, and when.
        power_deal_profit_and_loss: Calculates the gain on a wholesale electricity trade since it was made.
      asks:
        - "Who was {trade_id} with and what contract was it?"
        - "counterparty + product on {trade_id}"
      answer: "Trade {trade_id} was with {counterparty}, for {contract}."
    - takes: [counterparty]
      gives: [credit_left]
      as:
        trading_headroom: How much more exposure the energy desk may take on with a firm.
        counterpartyCreditLeft: Get the unused credit limit of a power trading counterparty.
        remaining_trading_credit: Credit still available for power deals with a counterparty. Open exposure is deducted.
      not:
        trading_contact: Who the energy desk should talk to at a firm.
        counterpartyCreditRating: Get the agency grade, such as AA, of a power trading counterparty.
        remaining_trading_disputes: Disagreements still open with a counterparty over power deals. Settled ones are omitted.
      asks:
        - "How much credit have we got left with {counterparty}?"
        - "headroom on {counterparty}"
      answer: "There is {credit_left} of credit left with {counterparty}."
    - takes: [contract]
      gives: [price_mwh]
      as:
        wholesale_power_price: Latest market price of a wholesale power contract.
        electricityForwardQuote: What one megawatt-hour of a traded product is going for now.
        power_contract_quote: Current market price per megawatt-hour for an electricity contract.
      not:
        market_liquidity_today: Amount of a wholesale power contract that changed hands since the open.
        electricityForwardHours: Which periods of the week a traded product delivers in.
        power_contract_margin: Collateral that the market demands per megawatt-hour of a contract.
      asks:
        - "Where's {contract} trading?"
        - "price of {contract} per MWh now"
      answer: "{contract} is trading at {price_mwh} per MWh."
    - takes: [contract, buy_mwh]
      gives: [order_ref]
      writes: true
      as:
        buy_wholesale_power: Buy megawatt-hours of a wholesale power contract at market price.
        etrmGoLong: Sends the exchange a purchase order for a volume of an electricity product.
        buy_power_contract: Places a market order for megawatt-hours of a wholesale electricity contract. It fills at once.
      not:
        sell_wholesale_power: Sell megawatt-hours of a wholesale power contract at market price.
        etrmPositionLimit: Fixes the largest volume of an electricity product that the desk may hold.
        transfer_power_contract: Moves a volume of an electricity contract between two of our own books.
      asks:
        - "Buy {buy_mwh} MWh of {contract}."
        - "we're short, pick up {buy_mwh} MWh {contract} at market"
      answer: "I've placed order {order_ref} for {buy_mwh} MWh of {contract}."
  chains:
    - calls: [get_power_trade, trading_headroom]
      ask: "How much credit remains with the firm on the other side of {trade_id}?"
      answer: "That's {counterparty}, with {credit_left} of credit left."
    - calls: [get_power_trade, buy_wholesale_power]
      ask: "Buy another {buy_mwh} MWh of the contract we traded in {trade_id}."
      answer: "Order {order_ref} is in for {buy_mwh} MWh of {contract}."
