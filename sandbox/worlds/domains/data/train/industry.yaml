# Model-written domains for the train split.

assembly_line:
  values:
    work_order: "WO-######"
    line_id: "LN-?##"
    units_per_hour: 45..620
    units_left: 30..4800
    stop_reason: [jammed conveyor, missing parts, guard fault, glue leak, tool breakage]
    stop_ref: "STP-#####"
  tools:
    - takes: [work_order]
      gives: [line_id]
      as:
        get_work_order_line: Get the assembly line on which a work order is running.
        mesJobAllocation: Shows which production cell of the factory is building a given job.
        line_for_factory_job: Returns the assembly line that a factory work order is allocated to.
      not:
        who_ordered_build: Get the buyer for whom an assembly job is running. Internal jobs name a department.
        mesJobMaterials: Shows which components the factory needs for building a given job.
        line_setup_for_job: Returns the fixtures to mount before a factory work order can start.
      asks:
        - "Which line is running {work_order}?"
        - "line for {work_order}"
      answer: "Work order {work_order} is running on {line_id}."
    - takes: [line_id]
      gives: [units_per_hour]
      as:
        production_cell_pace: How many finished pieces a factory cell is turning out hourly.
        getLineThroughput: Get the current output rate of an assembly line.
        line_hourly_output: Current throughput of a factory assembly line. Given in finished units per hour.
      not:
        production_cell_staffing: How many operators are working in a factory cell.
        getLineScrapRate: Get the current share of rejects on an assembly line.
        line_hourly_cost: Running expense of a factory assembly line. Given in money per hour.
      asks:
        - "How fast is {line_id} running?"
        - "units/hr on {line_id} right now"
      answer: "Line {line_id} is making {units_per_hour} units an hour."
    - takes: [work_order]
      gives: [units_left]
      as:
        work_order_units_left: Units still to be assembled on a work order.
        jobOutstandingQty: Tells how many pieces the factory has yet to build before a job is complete.
        remaining_units_on_job: Counts the pieces of a factory work order that are still to be made.
      not:
        standard_cost_each: Expense of every unit assembled on a work order.
        jobReworkQty: Tells how many pieces of a job the factory had to repair.
        remaining_budget_on_job: Calculates the money that a factory order may still spend.
      asks:
        - "How many more do we have to build for {work_order}?"
        - "remaining qty {work_order}"
      answer: "{work_order} has {units_left} units to go."
    - takes: [line_id, stop_reason]
      gives: [stop_ref]
      writes: true
      as:
        stop_assembly_line: Stop an assembly line, giving the reason.
        andonHalt: Brings a factory's production cell to a standstill over a stated problem.
        halt_assembly_line: Stops a factory assembly line immediately. A reason must be given.
      not:
        resume_after_fix: Start an assembly line again. The problem that was solved is named.
        andonSlowdown: Runs a factory's production cell at half speed over a stated problem.
        tag_line_downtime: Labels a production line's previous stoppage with its cause.
      asks:
        - "Stop {line_id} now, {stop_reason}!"
        - "Please halt line {line_id}. Reason is {stop_reason}."
      answer: "Line {line_id} is stopped for {stop_reason}, reference {stop_ref}."
  chains:
    - calls: [get_work_order_line, production_cell_pace]
      ask: "What's the hourly output of the line building {work_order}?"
      answer: "Line {line_id} is making {units_per_hour} units an hour."
    - calls: [get_work_order_line, stop_assembly_line]
      ask: "Shut down whichever line has {work_order} on it: {stop_reason}."
      answer: "I've stopped {line_id}; the reference is {stop_ref}."

open_pit_mine:
  values:
    load_ticket: "LD#######"
    blast_id: "BL-####"
    truck_id: "HT-###"
    copper_pct: 0.35..2.90
    payload_t: 90..360
    stockpile: [High Grade, Low Grade, Oxide Pad, Mill Feed, Blend North]
    dispatch_ref: "DSP-#####"
  tools:
    - takes: [load_ticket]
      gives: [blast_id, truck_id]
      as:
        get_ore_load_source: Get the blast that an ore load came from and the truck that hauled it.
        haulCycleTrace: For one trip out of the pit, names the shot dug and the dumper used.
        ore_load_blast_and_truck: Looks up a mine load ticket's source blast and haul truck.
      not:
        ore_moisture_reading: Get the dampness of a mine load and its weight once dried.
        haulCycleDelays: For one trip out of the pit, lists the waits and their causes.
        ore_load_fuel_and_time: Looks up the diesel and minutes that a truck spent on a mine load.
      asks:
        - "Which blast and truck is load {load_ticket} from?"
        - "source shot + hauler for {load_ticket}"
      answer: "Load {load_ticket} came from blast {blast_id} on truck {truck_id}."
    - takes: [blast_id]
      gives: [copper_pct]
      as:
        blast_copper_grade: Copper grade of the ore broken by a mine blast.
        shotAssayResult: Percentage of red metal found in rock samples from one firing in the pit.
        get_blast_ore_grade: Returns the percentage of copper in a blast's ore. Based on drill hole assays.
      not:
        blast_explosive_charge: Kilograms of explosive that were loaded for a mine blast.
        shotVibrationResult: Ground shaking measured during one firing in the copper pit.
        rock_grindability: Returns how tough a blast's ore is to mill. Based on drill hole logs.
      asks:
        - "What's the copper grade on {blast_id}?"
        - "Cu % for shot {blast_id}"
      answer: "Blast {blast_id} grades {copper_pct}% copper."
    - takes: [truck_id]
      gives: [payload_t]
      as:
        dumper_rated_capacity: The most tonnes that a pit vehicle is allowed to carry.
        getHaulTruckPayloadLimit: Get the maximum payload of a mine haul truck.
        mine_truck_capacity: Rated maximum load of a haul truck, in tonnes.
      not:
        dumper_rated_speed: The fastest that a pit vehicle is allowed to go.
        getHaulTruckTyreWear: Get the tread remaining on a mine haul truck.
        mine_truck_shift_tonnage: Tonnes that a truck has moved since the shift began.
      asks:
        - "How much can {truck_id} carry at most?"
        - "payload limit {truck_id}"
      answer: "Truck {truck_id} is rated for {payload_t} tonnes."
    - takes: [truck_id, stockpile]
      gives: [dispatch_ref]
      writes: true
      as:
        send_truck_to_stockpile: Send a haul truck to tip its ore at a stockpile.
        pitDispatchAssign: Directs a mine dumper to unload on the named heap.
        dispatch_truck_to_tip: Instructs a mine truck to unload its ore on a given stockpile.
      not:
        restrict_stockpile_access: Prohibit a haul truck from entering one ore heap.
        pitSpillReport: Notes that a mine dumper dropped rock beside the named heap.
        undo_truck_tip_record: Deletes a mine truck's wrongly entered delivery to a given stockpile.
      asks:
        - "Have {truck_id} tip at {stockpile}."
        - "{truck_id} to the {stockpile} pile please"
      answer: "Truck {truck_id} is sent to {stockpile}, dispatch {dispatch_ref}."
  chains:
    - calls: [get_ore_load_source, blast_copper_grade]
      ask: "What copper grade is the ore on load {load_ticket}?"
      answer: "It's from blast {blast_id}, grading {copper_pct}% copper."
    - calls: [get_ore_load_source, send_truck_to_stockpile]
      ask: "Tell the truck with load {load_ticket} to dump on {stockpile}."
      answer: "I've sent {truck_id} to {stockpile} under {dispatch_ref}."

quality_inspection:
  values:
    part_serial: "SN########"
    lot_no: "LOT-??###"
    gauge_id: "GA-####"
    defect_ppm: 40..8200
    cal_days_left: 10..360
    defect: [surface porosity, burred edge, oversize bore, paint run, hairline crack]
    ncr_no: "NCR-#####"
    release_ref: "REL-#####"
  tools:
    - takes: [part_serial]
      gives: [lot_no, gauge_id]
      as:
        part_inspection_trace: Get a part's production lot and the gauge used to inspect it.
        qcSerialGenealogy: Tells which batch a component belongs to and which instrument measured it.
        part_lot_and_gauge: Given a part's serial, returns its production batch and the inspection gauge that measured it.
      not:
        part_inspection_photos: Get the pictures and notes taken while a part was inspected.
        qcSerialDimensions: Tells the length and width that were measured on a component.
        part_drawing_and_revision: Given a serial, returns the engineering drawing and version used in production.
      asks:
        - "What lot is {part_serial} from and which gauge checked it?"
        - "lot and gauge for serial {part_serial}"
      answer: "Part {part_serial} is from {lot_no} and was checked with {gauge_id}."
    - takes: [lot_no]
      gives: [defect_ppm]
      as:
        batch_reject_level: Faulty pieces per million that quality control found in a batch.
        getLotDefectRate: Get the defect rate of an inspected production lot.
        lot_defect_ppm: Rate of faulty parts in a production lot, per million.
      not:
        batch_sampling_level: Pieces that quality control must draw from a batch for checking.
        flawImageGallery: Get pictures of the faults seen in a production lot.
        lot_inspector_name: Person who examined the parts in a production lot.
      asks:
        - "What's the defect rate on {lot_no}?"
        - "ppm for lot {lot_no}"
      answer: "Lot {lot_no} is at {defect_ppm} defects per million."
    - takes: [gauge_id]
      gives: [cal_days_left]
      as:
        gauge_calibration_due: Days until an inspection gauge is due for calibration.
        metrologyCertRemaining: Shows how much longer a measuring instrument's accuracy certificate stays valid.
        days_to_gauge_recalibration: Counts the days before a measuring gauge must be calibrated again.
      not:
        calibration_provider: Laboratory that last serviced an inspection gauge. Includes its accreditation.
        metrologyResolution: Shows the smallest step that a measuring instrument can display.
        days_gauge_on_loan: Counts the days since a gauge was borrowed from the tool crib.
      asks:
        - "How long until {gauge_id} needs calibrating?"
        - "days of cal left on {gauge_id}"
      answer: "Gauge {gauge_id} is due for calibration in {cal_days_left} days."
    - takes: [lot_no, defect]
      gives: [ncr_no]
      writes: true
      as:
        raise_nonconformance: Raise a nonconformance report for a defect found in a lot.
        qcFlagBatchFault: Opens a formal quality case about a flaw seen in a production batch.
        open_lot_defect_report: Files a new quality report on a defect in a production lot. Returns its number.
      not:
        close_nonconformance: Close the report on a lot's defect once it has been fixed.
        qcWaiveBatchFault: Grants a concession that lets a production batch keep a known flaw.
        open_lot_rework_job: Sends a lot back to production to have a defect repaired. Returns the job number.
      asks:
        - "Raise an NCR on {lot_no} for {defect}."
        - "We've found {defect} in lot {lot_no}, report it to quality."
      answer: "I've raised {ncr_no} for {defect} in {lot_no}."
    - takes: [lot_no]
      gives: [release_ref]
      writes: true
      as:
        release_inspected_lot: Release an inspected lot so that it can be shipped.
        qcApproveBatch: Gives quality's final sign-off, clearing a production run for dispatch.
        approve_lot_for_shipping: Marks a production lot as passed by quality and free to ship.
      not:
        scrap_inspected_lot: Condemn an inspected lot so that it is destroyed.
        qcResampleBatch: Orders quality control to check a production run once more.
        split_lot_for_shipping: Divides a production lot into smaller ones that each fit a pallet.
      asks:
        - "{lot_no} is good, release it."
        - "Sign off lot {lot_no} for shipment please."
      answer: "Lot {lot_no} is released under {release_ref}."
  chains:
    - calls: [part_inspection_trace, gauge_calibration_due]
      ask: "How many days of calibration are left on the gauge that measured {part_serial}?"
      answer: "Gauge {gauge_id} has {cal_days_left} days left."
    - calls: [part_inspection_trace, raise_nonconformance]
      ask: "Part {part_serial} shows {defect}. Raise a nonconformance against its whole lot."
      answer: "I've raised {ncr_no} against lot {lot_no}."

machine_maintenance:
  values:
    asset_tag: "AST-#####"
    bearing_part: "BRG-####??"
    vibration_mm_s: 0.80..14.50
    spares_count: 10..85
    order_qty: 10..60
    purchase_no: "MRO-######"
  tools:
    - takes: [asset_tag]
      gives: [bearing_part]
      as:
        machine_bearing_part: Part number of the main bearing fitted to a factory machine.
        cmmsSpindleSupportSku: Looks up which catalogue item carries the shaft in a piece of plant equipment.
        get_asset_bearing: Finds which bearing a plant machine uses, by catalogue number.
      not:
        lubricant_specification: Grease required by the main bearing of a factory machine.
        cmmsSpindleHours: Looks up how long the shaft in a piece of plant equipment has turned.
        get_asset_manual: Finds the service handbook for a plant machine, by document number.
      asks:
        - "Which bearing does {asset_tag} take?"
        - "main bearing p/n for {asset_tag}"
      answer: "Machine {asset_tag} uses bearing {bearing_part}."
    - takes: [asset_tag]
      gives: [vibration_mm_s]
      as:
        equipment_shake_level: How strongly a piece of plant is oscillating, in millimetres per second.
        readMachineVibration: Read the current vibration of a factory machine.
        machine_vibration_level: Live vibration velocity from the sensor on a plant machine.
      not:
        equipment_noise_level: How loudly a piece of plant is running, in decibels.
        readMachineAmps: Read the electric current drawn by a factory machine.
        vibration_sensor_model: Make and type of the accelerometer mounted on a plant machine.
      asks:
        - "How badly is {asset_tag} vibrating?"
        - "vibration reading, {asset_tag}"
      answer: "{asset_tag} is vibrating at {vibration_mm_s} mm/s."
    - takes: [bearing_part]
      gives: [spares_count]
      as:
        count_spare_bearings: Count the spares of a bearing in the maintenance store.
        mroCribQuantity: Tells how many replacements of one item the plant's parts room has on hand.
        spare_bearing_count: Spares of a bearing on hand in the maintenance store. Counts unused ones only.
      not:
        count_failed_bearings: Count how often a bearing has broken in maintenance records.
        mroCribLeadTime: Tells how long the plant's parts room waits for deliveries of one item.
        spare_bearing_equivalent: Another maker's bearing that maintenance may fit instead. Lists approved ones only.
      asks:
        - "How many {bearing_part} do we have in stores?"
        - "spares on hand for {bearing_part}?"
      answer: "Stores have {spares_count} of {bearing_part}."
    - takes: [bearing_part, order_qty]
      gives: [purchase_no]
      writes: true
      as:
        reorder_spare_bearings: Order more of a bearing for the maintenance store.
        mroRaisePurchase: Buys a quantity of one replacement item from the plant's supplier.
        purchase_spare_bearings: Buys a quantity of a bearing to restock the maintenance store.
      not:
        scrap_rusty_bearings: Write off corroded units of a bearing in the maintenance store.
        cribStocktakeCorrection: Overwrites the recorded quantity of one replacement item after a plant audit.
        lend_spares_to_site: Sends a quantity of a bearing to a sister factory. It is owed back.
      asks:
        - "Order {order_qty} more {bearing_part}."
        - "stores need {bearing_part}, buy {order_qty}"
      answer: "I've ordered {order_qty} of {bearing_part} on {purchase_no}."
  chains:
    - calls: [machine_bearing_part, count_spare_bearings]
      ask: "Do we have spare main bearings for {asset_tag}? How many?"
      answer: "It takes {bearing_part}, and stores have {spares_count}."
    - calls: [machine_bearing_part, reorder_spare_bearings]
      ask: "Buy {order_qty} of the main bearing that {asset_tag} uses."
      answer: "I've ordered {order_qty} of {bearing_part}, purchase {purchase_no}."

steel_mill:
  values:
    coil_id: "CL#######"
    heat_no: "H##-####"
    carbon_pct: 0.04..0.85
    furnace_id: "EAF-##"
    bath_temp_c: 1520..1690
    alloy: [ferromanganese, ferrosilicon, ferrochrome, nickel, molybdenum]
    alloy_kg: 25..900
    charge_ref: "ALY-#####"
  tools:
    - takes: [coil_id]
      gives: [heat_no]
      as:
        get_coil_heat: Get the heat of steel from which a coil was rolled.
        stripParentMelt: Traces a finished roll of sheet metal back to the melt it was cast from.
        coil_source_heat: Returns the number of the melt that a steel coil came from.
      not:
        get_coil_thickness: Get the gauge to which a steel coil was rolled.
        stripSurfaceFinish: Describes the coating on a finished roll of sheet metal.
        coil_heat_treatment: Returns the annealing cycle that a steel coil went through.
      asks:
        - "Which heat is coil {coil_id} from?"
        - "heat no. for {coil_id}"
      answer: "Coil {coil_id} was rolled from heat {heat_no}."
    - takes: [heat_no]
      gives: [carbon_pct]
      as:
        melt_chemistry_c: Percentage of element C that the spectrometer found in a melt.
        steelHeatCarbon: Get the carbon content of a heat of steel.
        heat_carbon_percent: Percentage of carbon in a steel heat. Comes from the ladle sample.
      not:
        melt_chemistry_sulphur: Percentage of sulphur that the spectrometer found in a melt.
        steelHeatTonnage: Get the tapped weight of a heat of steel.
        heat_carbon_emissions: Greenhouse gas released in making a heat. Comes from the stack monitor.
      asks:
        - "Carbon content of heat {heat_no}?"
        - "How much carbon is in {heat_no}"
      answer: "Heat {heat_no} has {carbon_pct}% carbon."
    - takes: [furnace_id]
      gives: [heat_no, bath_temp_c]
      as:
        furnace_current_heat: Get the heat now in a steel furnace and its temperature.
        meltShopVesselStatus: Says which batch of liquid metal an arc unit holds, and how hot it is.
        furnace_heat_and_temp: Reads which heat a steel furnace holds now. Also gives the bath temperature.
      not:
        furnace_lining_wear: Get the erosion of a steel furnace's bricks and their age.
        meltShopPowerDraw: Says how many megawatts an arc unit is using, and at what voltage.
        slag_depth_and_foam: Reads how much dross floats on a steel furnace's bath. Also gives its frothiness.
      asks:
        - "Which heat is in {furnace_id} and how hot is it?"
        - "{furnace_id} heat number and bath temp"
      answer: "{furnace_id} holds heat {heat_no} at {bath_temp_c} °C."
    - takes: [heat_no, alloy, alloy_kg]
      gives: [charge_ref]
      writes: true
      as:
        add_alloy_to_heat: Add kilograms of an alloy to a heat of steel.
        ladleTrimFeed: Drops a weighed amount of an additive into a melt to correct its chemistry.
        feed_alloy_into_melt: Feeds a weighed amount of alloy into a steel heat.
      not:
        bill_alloy_to_heat: Book the cost of kilograms of alloy to a heat's account.
        ladleTrimCancel: Calls off a weighed amount of an additive that was queued for a melt.
        cap_alloy_for_melt: Sets the most kilos of an alloy that a steel heat may receive.
      asks:
        - "Add {alloy_kg} kg of {alloy} to {heat_no}."
        - "heat {heat_no} needs {alloy}, {alloy_kg} kilos, drop it in"
      answer: "{alloy_kg} kg of {alloy} went into {heat_no}, reference {charge_ref}."
  chains:
    - calls: [get_coil_heat, melt_chemistry_c]
      ask: "A customer is asking for the carbon content of coil {coil_id}."
      answer: "Coil {coil_id} is from heat {heat_no}, with {carbon_pct}% carbon."
    - calls: [furnace_current_heat, add_alloy_to_heat]
      ask: "Add {alloy_kg} kg of {alloy} to the heat that's in {furnace_id} now."
      answer: "{alloy_kg} kg of {alloy} went into heat {heat_no}, reference {charge_ref}."

injection_moulding:
  values:
    product_code: "PLS-#####"
    mould_id: "MLD-###?"
    shot_count: 12000..980000
    resin: [polypropylene, nylon 66, polycarbonate, acetal, rigid PVC]
    drying_temp_c: 60..125
    press_id: "IMM-##"
    changeover_ref: "CO-#####"
  tools:
    - takes: [product_code]
      gives: [mould_id, resin]
      as:
        plastic_part_tooling: Get the mould and the resin used to make a plastic part.
        mouldingBillOfProcess: Names which die forms an article and which polymer it is made of.
        part_mould_and_resin: Returns the mould that forms a plastic product. Also gives its polymer.
      not:
        plastic_part_packing: Get the carton and the label used to ship a plastic part.
        mouldingCycleBreakdown: Says how long an article takes to fill and to cool.
        part_colour_and_gloss: Returns the shade specified for a moulded plastic product. Also gives its sheen.
      asks:
        - "What mould and material does {product_code} use?"
        - "tool + resin for {product_code}"
      answer: "{product_code} is made in {mould_id} from {resin}."
    - takes: [mould_id]
      gives: [shot_count]
      as:
        die_lifetime_cycles: How many times an injection tool has been filled since new.
        getMouldShotCount: Get the total number of shots that a mould has run.
        mould_total_cycles: Total shots an injection mould has made since new.
      not:
        die_clamp_force: How many tonnes are needed to hold an injection tool shut.
        getMouldCavityCount: Get the number of parts that a mould forms at once.
        mould_shot_weight: Grams of plastic that an injection mould takes per cycle.
      asks:
        - "How many shots has {mould_id} done?"
        - "lifetime cycles on tool {mould_id}"
      answer: "Mould {mould_id} has run {shot_count} shots."
    - takes: [resin]
      gives: [drying_temp_c]
      as:
        resin_drying_temperature: Temperature at which a resin should be dried before moulding.
        hopperDehumidifySetpoint: How hot to run the air that takes moisture out of a polymer's pellets.
        resin_drying_setpoint: Recommended temperature for drying a resin's pellets. Applies before moulding.
      not:
        barrel_zone_temperature: How hot a resin must be to flow. Given for each heater band.
        hopperRegrindLimit: How much recycled material may be mixed into a polymer's pellets.
        get_pellet_shrinkage: Expected contraction of a moulding resin as it cools.
      asks:
        - "What temperature do I dry {resin} at?"
        - "dryer setting for {resin}"
      answer: "Dry {resin} at {drying_temp_c} °C."
    - takes: [mould_id, press_id]
      gives: [changeover_ref]
      writes: true
      as:
        schedule_mould_change: Schedule a mould to be mounted on an injection press.
        toolSetupRequest: Asks the setters to install a die in a given plastics machine.
        mount_mould_on_press: Books the setters to install a mould in an injection press.
      not:
        unload_press_tooling: Schedule a mould to be taken off an injection machine.
        toolSettingsSave: Stores a die's present process parameters from a given plastics machine.
        blacklist_mould_on_press: Marks a mould as unfit to run in one particular press.
      asks:
        - "Get {mould_id} put into press {press_id}."
        - "changeover please: {mould_id} onto {press_id}"
      answer: "{mould_id} is scheduled for {press_id}, changeover {changeover_ref}."
  chains:
    - calls: [plastic_part_tooling, resin_drying_temperature]
      ask: "At what temperature should I dry the material for {product_code}?"
      answer: "It's {resin}, which dries at {drying_temp_c} °C."
    - calls: [plastic_part_tooling, schedule_mould_change]
      ask: "We're running {product_code} next on {press_id}. Have its mould fitted."
      answer: "Mould {mould_id} will go on {press_id}, changeover {changeover_ref}."

plant_safety:
  values:
    worker_no: "W-#####"
    dosimeter_id: "ND-####"
    noise_db: 72..104
    chemical: [acetone, toluene, caustic soda, sulphuric acid, isopropanol]
    glove_type: [butyl rubber, thick nitrile, neoprene, laminate film, fluoroelastomer]
    issue_ref: "PPE-#####"
  tools:
    - takes: [worker_no]
      gives: [dosimeter_id]
      as:
        get_worker_dosimeter: Get the noise dosimeter that a factory worker is wearing.
        soundBadgeAssignment: Shows which personal acoustic monitor is signed out to a plant employee.
        worker_noise_dosimeter: Returns the noise dosimeter assigned to a factory worker. Gives its ID.
      not:
        get_worker_hearing_test: Get the result of a factory worker's last audiogram.
        lockoutPadlockAssignment: Shows which personal safety lock is signed out to a plant employee.
        worker_noise_training: Returns the course on ear protection that a factory employee last attended.
      asks:
        - "Which dosimeter has {worker_no} got?"
        - "noise badge for worker {worker_no}"
      answer: "Worker {worker_no} is wearing {dosimeter_id}."
    - takes: [dosimeter_id]
      gives: [noise_db]
      as:
        acoustic_badge_exposure: Average decibels that a personal monitor has picked up over this shift.
        readNoiseDosimeter: Read the sound level logged by a factory dosimeter since work began today.
        dosimeter_noise_exposure: Average noise recorded by a worker's dosimeter this shift. Reported in decibels.
      not:
        acoustic_badge_memory: Storage that a personal sound monitor has free for this shift.
        noiseDosimeterWarranty: Read how much guarantee remains on a factory dosimeter.
        dosimeter_alarm_threshold: Noise at which a worker's dosimeter is set to flash. Reported in decibels.
      asks:
        - "What's {dosimeter_id} showing for this shift?"
        - "shift noise level on dosimeter {dosimeter_id}"
      answer: "{dosimeter_id} has averaged {noise_db} dB this shift."
    - takes: [chemical]
      gives: [glove_type]
      as:
        gloves_for_chemical: Recommend the glove material for handling a chemical in the plant.
        sdsHandProtection: Says what the safety sheet tells staff to wear on their hands with a substance.
        chemical_glove_guide: Looks up which gloves protect plant staff against a substance.
      not:
        respirator_for_chemical: Recommend the mask filter for handling a chemical in the plant.
        sdsSkinFirstAid: Says what the safety sheet advises after a substance splashes on the hands.
        chemical_spill_guide: Looks up how plant staff should mop up a leaked substance.
      asks:
        - "What gloves do I need for {chemical}?"
        - "handling {chemical} today, which gloves"
      answer: "Use {glove_type} gloves for {chemical}."
    - takes: [worker_no, glove_type]
      gives: [issue_ref]
      writes: true
      as:
        issue_safety_gloves: Issue a pair of safety gloves of some type to a worker.
        ppeStoreHandout: Signs out hand protection in the chosen material to a plant employee.
        hand_out_worker_gloves: Gives a plant worker one pair of gloves from the safety store.
      not:
        recall_safety_gloves: Take a faulty type of safety gloves back from a worker.
        ppeAllergyFlag: Notes that a plant employee's hands react to the chosen material.
        log_worker_glove_tear: Reports that a worker's pair of gloves split during use.
      asks:
        - "Issue {glove_type} gloves to {worker_no}."
        - "{worker_no} needs a pair in {glove_type}, sign them out"
      answer: "A pair of {glove_type} gloves is issued to {worker_no}, reference {issue_ref}."
  chains:
    - calls: [get_worker_dosimeter, acoustic_badge_exposure]
      ask: "How much noise has worker {worker_no} been exposed to this shift?"
      answer: "Their dosimeter, {dosimeter_id}, has averaged {noise_db} dB."
    - calls: [gloves_for_chemical, issue_safety_gloves]
      ask: "{worker_no} will be working with {chemical}. Issue the right gloves."
      answer: "I've issued {glove_type} gloves to {worker_no} under {issue_ref}."
