# Model-written domains for the train split.

gp_clinic:
  values:
    patient_no: "PT-######"
    doctor_id: "GP###"
    free_slots: 10..48
    systolic: 102..168
    diastolic: 58..99
    visit_kind: [diabetes review, asthma review, medication review, travel consultation, skin check]
    appointment_ref: "APT-#####"
  tools:
    - takes: [patient_no]
      gives: [doctor_id]
      as:
        get_registered_doctor: Get the family doctor a clinic patient is registered with.
        usual_gp_lookup: Shows whose list a person is on at the medical practice.
        registeredGpLookup: Returns the family doctor whose list a patient is on. Gives a practice staff ID.
      not:
        get_registered_carer: Get the relative who looks after a clinic patient at home.
        last_locum_lookup: Shows which temporary stand-in most recently saw a person at the medical practice.
        patientDoctorLetters: Returns letters that hospital specialists sent the practice about a patient. Newest come first.
      asks:
        - "Who is the regular doctor for patient {patient_no}?"
        - "I'm {patient_no}, which GP am I under"
      answer: "Patient {patient_no} is registered with doctor {doctor_id}."
    - takes: [doctor_id]
      gives: [free_slots]
      as:
        gp_unbooked_consultations: Number of consultations still unbooked in a GP's diary this week.
        check_physician_availability: Counts the openings a clinic doctor has left for the current week.
        count_open_gp_slots: How many appointment slots can patients still book with this GP this week?
      not:
        gp_missed_consultations: Number of a GP's appointments that nobody turned up for this week.
        check_physician_languages: Lists the languages a clinic doctor can hold a consultation in.
        count_open_gp_referrals: How many hospital referrals written by this GP are still awaiting a reply?
      asks:
        - "How many appointments does {doctor_id} still have free this week?"
        - "slots left this week for {doctor_id}"
      answer: "Doctor {doctor_id} has {free_slots} free appointments this week."
    - takes: [patient_no]
      gives: [systolic, diastolic]
      as:
        vitals_latest_bp: Latest blood pressure taken from a patient at the clinic.
        readCuffMeasurement: Fetches the newest systolic and diastolic figures in someone's medical chart.
        latest_bp_measurement: Look in a patient's medical chart for the newest blood pressure taken.
      not:
        vitals_latest_pulse: Latest resting heart rate recorded for a patient at the clinic.
        readCuffLoan: Fetches which home monitor the medical practice has lent to someone.
        target_blood_pressure: Look up the pressure goal that a doctor wants a patient to reach.
      asks:
        - "What was {patient_no}'s blood pressure last time?"
        - "Need the latest BP for {patient_no} before the nurse calls."
      answer: "The latest reading for {patient_no} was {systolic} over {diastolic}."
    - takes: [patient_no, doctor_id, visit_kind]
      gives: [appointment_ref]
      writes: true
      as:
        book_clinic_appointment: Book a patient into a doctor's next free appointment of a given kind.
        scheduleGpVisit: Reserves the earliest consultation of one type for someone with their chosen physician.
        schedule_clinic_visit: Reserves a doctor's earliest free consultation for a patient. The kind of appointment is given.
      not:
        cancel_clinic_appointment: Drop a patient's upcoming appointment of a given kind with a doctor.
        invoiceGpVisit: Bills someone for a finished consultation of one type with a physician.
        clinic_visit_check_in: Tells the doctor that a patient has arrived. Applies to today's visit of that type.
      asks:
        - "Book {patient_no} in with {doctor_id} for the next {visit_kind}."
        - "Could I have an appointment with {doctor_id}? It's for my {visit_kind}, patient number {patient_no}."
      answer: "The {visit_kind} with {doctor_id} is booked under {appointment_ref}."
  chains:
    - calls: [get_registered_doctor, gp_unbooked_consultations]
      ask: "I'm patient {patient_no}. Does my own doctor have many openings left this week?"
      answer: "Your doctor, {doctor_id}, has {free_slots} openings left this week."
    - calls: [get_registered_doctor, book_clinic_appointment]
      ask: "Get {patient_no} in with their usual GP for the earliest {visit_kind}."
      answer: "I've booked the {visit_kind} with {doctor_id}; the reference is {appointment_ref}."

community_pharmacy:
  values:
    rx_number: "RX#######"
    drug_code: "MED-####"
    packs_in_stock: 12..340
    tablets_left: 14..168
    refill_ref: "RF-??####"
    hold_ref: "QH-#####"
  tools:
    - takes: [rx_number]
      gives: [drug_code]
      as:
        prescription_medicine: Identify the medicine that a pharmacy prescription is for.
        whatWasPrescribed: Takes a script number and returns the code of the drug written on it.
        rx_get_drug: Get the drug ordered on a prescription, as a pharmacy product code.
      not:
        prescription_signer: Identify the clinician who issued a prescription held by the pharmacy.
        whenWasItDispensed: Takes a script number and returns the day the drug was handed over.
        rx_get_copay: Get the amount a customer pays at the counter for a prescription.
      asks:
        - "Which medicine is {rx_number} for?"
        - "drug code on script {rx_number}?"
      answer: "Prescription {rx_number} is for {drug_code}."
    - takes: [drug_code]
      gives: [packs_in_stock]
      as:
        dispensary_on_hand: Reports how many boxes of a medication sit on the dispensary shelves.
        get_drug_stock: Get the pharmacy's current inventory of one drug, in packs.
        medicationStockLevel: Count the packs of a medication that the pharmacy holds right now.
      not:
        dispensary_on_order: Reports how many boxes of a medication the wholesaler has yet to deliver.
        get_drug_storage: Get the temperature at which the pharmacy must keep one drug.
        medicationPackSize: Count the capsules that come in a single box of a medication.
      asks:
        - "Do we have much {drug_code} on the shelf?"
        - "stock check {drug_code}"
      answer: "There are {packs_in_stock} packs of {drug_code} in stock."
    - takes: [rx_number]
      gives: [tablets_left]
      as:
        rx_remaining_quantity: Tablets a patient may still collect on a prescription. Earlier pickups are subtracted.
        script_undispensed_balance: Tells how many authorised pills the chemist has not yet supplied against a script.
        rxUndispensedQuantity: Returns how many tablets on a prescription have not yet been supplied to the patient.
      not:
        rx_daily_quantity: Tablets a patient should swallow each day. Taken from the prescription's directions.
        script_unpaid_balance: Tells how much money the chemist is still owed for a script.
        getDaysLeftOnScript: Returns the time remaining before a prescription for pills expires.
      asks:
        - "How many tablets can I still get on {rx_number}?"
        - "I've collected part of {rx_number} already, what quantity is left?"
      answer: "You can still collect {tablets_left} tablets on {rx_number}."
    - takes: [rx_number]
      gives: [refill_ref]
      writes: true
      as:
        request_rx_refill: Ask the pharmacy to prepare a refill of a prescription.
        reorderRepeatMedication: Orders another supply of the medicine on an existing script.
        request_repeat_medication: Has the pharmacy prepare another supply of an existing prescription.
      not:
        request_rx_label_reprint: Ask the pharmacy to print a prescription's dosage label again.
        stopRepeatMedication: Ends all further supplies of the medicine on an existing script.
        pharmacy_review_order: Places a prescription in the queue for a pharmacist's safety review.
      asks:
        - "I'm running low, please refill {rx_number}."
        - "Same again on {rx_number}, thanks"
      answer: "Your refill of {rx_number} is ordered, reference {refill_ref}."
    - takes: [drug_code]
      gives: [hold_ref]
      writes: true
      as:
        quarantine_drug_stock: Block all pharmacy stock of a drug from being dispensed.
        medicineSupplyFreeze: Puts a medication on hold so that staff cannot hand it out.
        place_dispensing_hold: Halts dispensing of a drug across the pharmacy. Its packs stay locked until released.
      not:
        replenish_drug_stock: Buy more of a drug from the pharmacy's wholesaler.
        medicinePriceFreeze: Holds what a medication costs so that staff cannot raise it.
        lift_dispensing_hold: Lets the pharmacy supply a blocked drug again. Its packs return to the shelves.
      asks:
        - "There's a safety alert on {drug_code}. Stop it going out."
        - "quarantine {drug_code} now"
      answer: "{drug_code} is now blocked from dispensing under hold {hold_ref}."
  chains:
    - calls: [prescription_medicine, dispensary_on_hand]
      ask: "How many packs have you got of whatever is on my prescription {rx_number}?"
      answer: "We have {packs_in_stock} packs of {drug_code}."
    - calls: [prescription_medicine, quarantine_drug_stock]
      ask: "The medicine on {rx_number} looks contaminated. Block all our stock of it."
      answer: "I've blocked all stock of {drug_code}; the hold is {hold_ref}."

pathology_lab:
  values:
    requisition_no: "REQ-######"
    specimen_id: "SP??#####"
    ferritin_ug_l: 12..380
    volume_ul: 150..4200
    assay: [lipid panel, thyroid panel, vitamin D, liver panel, serum folate]
    addon_ref: "ADD-#####"
  tools:
    - takes: [requisition_no]
      gives: [specimen_id]
      as:
        find_lab_specimen: Find the specimen that was collected for a lab requisition.
        tube_for_test_order: Gives the barcode of the blood tube drawn against a pathology request.
        findTubeForLabOrder: Resolves a lab requisition to the barcode of the blood specimen drawn.
      not:
        find_lab_phlebotomist: Find the staff member who drew blood for a lab requisition.
        fasting_for_test_order: Gives the hours without food needed ahead of a pathology request.
        lisDiagnosisByRequisition: Resolves a lab requisition to the suspected condition behind it.
      asks:
        - "Which tube belongs to requisition {requisition_no}?"
        - "sample barcode for {requisition_no} pls"
      answer: "Requisition {requisition_no} goes with specimen {specimen_id}."
    - takes: [specimen_id]
      gives: [ferritin_ug_l]
      as:
        iron_stores_reading: Shows the iron storage protein level that pathology measured in a tube.
        getFerritinResult: Get the ferritin result for a blood specimen.
        ferritin_reading: Ferritin level measured in a blood specimen. Reported by pathology in micrograms per litre.
      not:
        iron_assay_instrument: Shows which pathology analyser ran the ferritin test on a tube.
        getHaemoglobinResult: Get the haemoglobin result for a blood specimen.
        lab_ferritin_range: Normal ferritin limits that apply to a sample. Depends on the donor's age and sex.
      asks:
        - "What did the ferritin come back as on {specimen_id}?"
        - "{specimen_id} ferritin"
      answer: "Ferritin in {specimen_id} was {ferritin_ug_l} µg/L."
    - takes: [specimen_id]
      gives: [volume_ul]
      as:
        specimen_volume_left: Check how much of a lab specimen is left for further testing.
        residualSerumAmount: Microlitres remaining in a pathology tube after the analyses run so far.
        residual_specimen_volume: Returns the microlitres left in a lab tube for further analyses.
      not:
        specimen_shelf_life_left: Check how long a lab specimen stays stable enough for testing.
        serumHaemolysisGrade: Degree of red cell damage seen in a pathology tube before analysis.
        get_sample_tube_additive: Returns the anticoagulant that a lab tube was coated with.
      asks:
        - "How much is left in {specimen_id}?"
        - "Before I ask for more tests, tell me what volume remains of {specimen_id}."
      answer: "{specimen_id} has {volume_ul} microlitres left."
    - takes: [specimen_id, assay]
      gives: [addon_ref]
      writes: true
      as:
        add_on_lab_test: Add one more test to a specimen the lab already holds.
        pathology_extra_analysis: Requests a further assay on previously drawn blood. No new draw is needed.
        orderAddOnAssay: Order an additional assay using a sample already in the lab.
      not:
        withdraw_lab_test: Take one test off a specimen the lab already holds.
        pathology_approve_analysis: Signs off a finished assay on a blood sample. The clinician can then see it.
        flagAssayInvalid: Mark an assay's result on a lab sample as unreliable.
      asks:
        - "Can you also run {assay} on {specimen_id}?"
        - "add {assay} to {specimen_id}"
      answer: "I've added {assay} to {specimen_id}, reference {addon_ref}."
  chains:
    - calls: [find_lab_specimen, iron_stores_reading]
      ask: "I only have the requisition, {requisition_no}. What was the ferritin?"
      answer: "Specimen {specimen_id} showed a ferritin of {ferritin_ug_l} µg/L."
    - calls: [find_lab_specimen, add_on_lab_test]
      ask: "Please tack {assay} onto the blood already taken for {requisition_no}."
      answer: "The lab will run {assay} on {specimen_id}; the add-on is {addon_ref}."

dental_practice:
  values:
    chart_no: "DC-#####"
    plan_id: "TP####?"
    plan_cost: 85.00..2400.00
    procedure: [root canal, crown fitting, deep scaling, molar extraction, composite filling]
    pocket_sites: 10..46
    consent_ref: "CNS-#####"
  tools:
    - takes: [chart_no]
      gives: [plan_id]
      as:
        get_dental_treatment_plan: Get the ID of a dental patient's current treatment plan.
        proposed_course_of_care: Looks up which programme of work the dentist has drawn up for someone.
        proposedDentalTreatment: Finds the current treatment plan that the dentist has drawn up for a patient.
      not:
        get_dental_recall_interval: Get how often a dental patient should return for check-ups.
        proposed_home_care_routine: Looks up the brushing and flossing advice the hygienist gave someone.
        activeDentalAllergyAlerts: Finds the allergy warnings now showing on a dental chart.
      asks:
        - "What's the treatment plan number on chart {chart_no}?"
        - "Which plan has the dentist got open for {chart_no}?"
      answer: "Chart {chart_no} has treatment plan {plan_id}."
    - takes: [plan_id]
      gives: [plan_cost]
      as:
        dental_plan_estimate: Estimated total price of a dental treatment plan.
        quoteToothWork: Adds up the fees for everything in a dentist's proposed course of care.
        treatment_total_fees: What a patient will be charged overall for a dental plan. Covers every step.
      not:
        dental_plan_chair_time: Estimated total minutes in the chair for a dental plan.
        listToothWorkRisks: Sets out the possible complications of a dentist's proposed course of care.
        treatment_deposit_paid: What a patient has put down so far on a dental plan. Excludes pending transfers.
      asks:
        - "How much is {plan_id} going to cost me altogether?"
        - "price of dental plan {plan_id}"
      answer: "Plan {plan_id} comes to {plan_cost} in total."
    - takes: [chart_no]
      gives: [pocket_sites]
      as:
        perio_deep_pocket_count: Counts the deep gum pockets found at a patient's last dental exam.
        gumProbingSummary: Tells at how many sites the hygienist's probe last sank beyond four millimetres.
        deep_gum_pocket_summary: Number of sites with deep pockets at the last dental gum exam.
      not:
        perio_loose_tooth_count: Counts the wobbly teeth found at a patient's last dental exam.
        gumGraftSummary: Tells which tissue transplants the periodontist has performed in someone's mouth.
        get_plaque_covered_sites: Number of tooth surfaces coated in plaque on the latest chart.
      asks:
        - "How many deep gum pockets did {chart_no} have last time?"
        - "deep pocket count, chart {chart_no}"
      answer: "Chart {chart_no} shows {pocket_sites} sites with deep pockets."
    - takes: [plan_id, procedure]
      gives: [consent_ref]
      writes: true
      as:
        record_dental_consent: Record that the patient agrees to a procedure in their dental plan.
        authoriseToothWork: Files someone's go-ahead for one item of the dentist's proposed care.
        consent_to_dental_work: Files the patient's go-ahead for one procedure in their dental plan.
      not:
        record_dental_completion: Record that a procedure in a dental plan has been carried out.
        discountToothWork: Lowers the fee for one item of the dentist's proposed care.
        dental_procedure_decline: Marks one step of a course of treatment as refused by the patient.
      asks:
        - "I agree to the {procedure} on plan {plan_id}, please note that."
        - "Patient has consented to {procedure}, plan {plan_id}. Log it."
      answer: "Consent to the {procedure} is on file as {consent_ref}."
  chains:
    - calls: [get_dental_treatment_plan, dental_plan_estimate]
      ask: "My chart number is {chart_no}. What will all my planned dental work cost?"
      answer: "Your plan, {plan_id}, comes to {plan_cost}."
    - calls: [get_dental_treatment_plan, record_dental_consent]
      ask: "{chart_no} has said yes to the {procedure} in their current plan. Put that on record."
      answer: "I've recorded consent to the {procedure} on {plan_id} as {consent_ref}."

hospital_ward:
  values:
    admission_id: "ADM######"
    bed_id: "BED-?##"
    nurse_id: "RN-####"
    patient_load: 10..18
    diet: [low sodium, soft texture, gluten free, clear fluids, high protein]
    diet_order: "DO-#####"
  tools:
    - takes: [admission_id]
      gives: [bed_id]
      as:
        inpatient_bed_lookup: Look up the hospital bed that an admitted patient occupies.
        currentWardPlacement: Tells which cot on the ward has been allocated for a stay.
        get_admission_bed: Returns the bed assigned to a hospital admission. Reflects any moves between wards.
      not:
        inpatient_bed_days: Look up how many nights an admitted patient has spent in hospital.
        currentWardPrecautions: Tells which infection control measures apply on the ward during a stay.
        get_admission_reason: Returns the complaint behind a hospital admission. Reflects any later corrections.
      asks:
        - "Which bed is admission {admission_id} in?"
        - "bed for {admission_id}"
      answer: "Admission {admission_id} is in {bed_id}."
    - takes: [bed_id]
      gives: [nurse_id]
      as:
        who_covers_bedside: Names the RN looking after a given ward bedspace this shift.
        get_bed_nurse: Get the nurse currently assigned to a hospital bed.
        whoIsBedNurse: Names the nurse assigned to a ward bed this shift.
      not:
        who_cleaned_bedside: Names the housekeeper who last disinfected a given ward bedspace.
        get_bed_nurse_calls: Get the call-button presses made from a hospital bed today.
        wardMattressForBed: Identifies the type of pressure-relieving mattress fitted to a bed.
      asks:
        - "Who's the nurse for {bed_id} right now?"
        - "I need whoever is nursing {bed_id} this shift."
      answer: "Nurse {nurse_id} is covering {bed_id}."
    - takes: [nurse_id]
      gives: [patient_load]
      as:
        nurse_patient_load: Count the patients a ward nurse is caring for this shift.
        rnCaseloadSize: How many people are currently under one RN's care in the hospital.
        count_nurse_assignments: Gives the number of inpatients allocated to a hospital nurse at present.
      not:
        nurse_overtime_load: Count the extra hours a ward nurse has worked this month.
        rnCompetencyList: Which clinical skills one RN is currently cleared to use in the hospital.
        count_nurse_trainees: Gives the number of students that a hospital nurse mentors at present.
      asks:
        - "How many patients has {nurse_id} got?"
        - "Is {nurse_id} swamped? Give me the patient count."
      answer: "Nurse {nurse_id} is caring for {patient_load} patients."
    - takes: [bed_id, diet]
      gives: [diet_order]
      writes: true
      as:
        set_inpatient_diet: Set the diet served to the patient in a hospital bed.
        wardCateringChange: Switches a bedspace's meals to a specified regimen from the next service.
        change_inpatient_diet: Switches the meals served to a hospital bed to a specified diet.
      not:
        log_inpatient_intake: Note that the patient in a bed ate a meal of some diet.
        wardCateringComplaint: Reports that meals of a specified regimen reached a bedspace cold.
        order_bed_diet_leaflet: Has a printed guide about a diet brought to a hospital bed.
      asks:
        - "Put {bed_id} on {diet} meals."
        - "The doctor wants {diet} for {bed_id} from now on, can you arrange it?"
      answer: "{bed_id} is now on the {diet} diet, order {diet_order}."
  chains:
    - calls: [inpatient_bed_lookup, who_covers_bedside, nurse_patient_load]
      ask: "How many patients is the nurse for admission {admission_id} looking after?"
      answer: "Nurse {nurse_id}, who covers {bed_id}, has {patient_load} patients."
    - calls: [inpatient_bed_lookup, set_inpatient_diet]
      ask: "Change the meals for admission {admission_id} to {diet}."
      answer: "Meals for {bed_id} are now {diet}; the order is {diet_order}."

radiology_imaging:
  values:
    referral_no: "IR-######"
    accession_no: "ACC#######"
    scanner_id: "CT-??##"
    dose_mgy_cm: 120..1450
    queue_length: 10..37
    subspecialty: [neuroradiology, thoracic imaging, musculoskeletal, abdominal imaging, cardiac imaging]
    review_ref: "SR-#####"
  tools:
    - takes: [referral_no]
      gives: [accession_no]
      as:
        get_referral_study: Get the imaging study that was performed for a doctor's referral.
        pacs_exam_by_request: Resolves a radiology request to the accession number of the resulting exam.
        examByReferral: Tells the accession number of the imaging study performed for a referral.
      not:
        get_referral_urgency: Get the priority that a doctor gave an imaging referral.
        pacs_prep_by_request: Resolves a radiology request to the preparation needed ahead of the exam.
        scanReferralAuthor: Tells which clinician asked for a CT exam.
      asks:
        - "Which study came out of referral {referral_no}?"
        - "accession number for {referral_no}"
      answer: "Referral {referral_no} led to study {accession_no}."
    - takes: [accession_no]
      gives: [dose_mgy_cm]
      as:
        ct_radiation_dose: Radiation dose a patient received from one CT study.
        examExposureTotal: Reports the ionising energy absorbed during a radiology exam. Expressed as dose-length product.
        get_scan_dlp: Returns how much radiation a CT exam delivered to the patient.
      not:
        ct_sedation_dose: Amount of sedative a patient received before one CT study.
        examImageTotal: Reports the number of pictures captured during a radiology exam. Scout views are left out.
        get_scan_findings: Returns what the radiologist concluded about the patient from a CT exam.
      asks:
        - "How much radiation did I get from scan {accession_no}?"
        - "DLP for {accession_no}"
      answer: "Study {accession_no} delivered {dose_mgy_cm} mGy·cm."
    - takes: [scanner_id]
      gives: [queue_length]
      as:
        modality_worklist_size: Shows how many radiology exams are lined up for a machine.
        count_waiting_scans: Count the studies still waiting to be done on a CT scanner.
        scannerWorklistCount: How many radiology studies are waiting in a CT machine's queue.
      not:
        modality_bore_size: Shows how wide the opening of a radiology machine is.
        count_aborted_scans: Count the studies that were broken off midway on a CT scanner.
        scannerTubeWear: Number of exposures that an imaging machine's X-ray tube has endured.
      asks:
        - "How many scans are waiting on {scanner_id}?"
        - "What's the backlog like for {scanner_id}"
      answer: "{scanner_id} has {queue_length} scans waiting."
    - takes: [accession_no, subspecialty]
      gives: [review_ref]
      writes: true
      as:
        request_second_read: Request a second opinion on an imaging study from a subspecialty team.
        pacsReferForReview: Asks expert radiologists in a chosen field to reinterpret an already reported exam.
        imaging_second_opinion: Sends a scan to subspecialty radiologists for another independent reading.
      not:
        request_teaching_copy: Save an anonymised imaging study to a subspecialty team's training collection.
        pacsRevokeViewing: Stops radiologists in a chosen field from opening an exam.
        imaging_charge_to_team: Moves the cost of a scan to a subspecialty's budget.
      asks:
        - "I'd like {subspecialty} to take a second look at {accession_no}."
        - "second opinion on {accession_no} from {subspecialty} please"
      answer: "I've asked {subspecialty} for a second read of {accession_no}, reference {review_ref}."
  chains:
    - calls: [get_referral_study, ct_radiation_dose]
      ask: "What radiation dose did the scan for referral {referral_no} involve?"
      answer: "That study, {accession_no}, delivered {dose_mgy_cm} mGy·cm."
    - calls: [get_referral_study, request_second_read]
      ask: "Have {subspecialty} give a second opinion on the scan done for {referral_no}."
      answer: "Study {accession_no} has gone to {subspecialty} for a second read, reference {review_ref}."

blood_bank:
  values:
    donor_id: "DN-######"
    unit_no: "BU########"
    fridge_id: "FR-?##"
    fridge_temp_c: 2.10..5.90
    case_no: "SURG-#####"
    reservation_ref: "XM-#####"
  tools:
    - takes: [donor_id]
      gives: [unit_no]
      as:
        get_last_donated_unit: Get the blood unit from a donor's most recent donation.
        newest_bag_by_giver: Finds the latest bag collected from a volunteer at the transfusion service.
        lastBagDonated: Returns the latest unit of blood collected from a donor.
      not:
        get_last_donor_deferral: Get the reason a blood donor was most recently turned away.
        newest_badge_by_giver: Finds the latest award earned by a volunteer at the transfusion service.
        donorBloodGroup: Returns the ABO and rhesus type of the blood that a donor gives.
      asks:
        - "Which unit came from {donor_id}'s last donation?"
        - "latest bag number for donor {donor_id}"
      answer: "The latest unit from {donor_id} is {unit_no}."
    - takes: [unit_no]
      gives: [fridge_id]
      as:
        blood_unit_storage: Find the fridge in which a unit of blood is stored.
        whichCoolerHoldsBag: Names the cold cabinet keeping a given transfusion bag.
        which_fridge_holds_unit: Names the fridge keeping a given bag of blood. Uses the last shelf scan.
      not:
        blood_unit_expiry: Find how much longer a unit of blood can be stored.
        whichCourierBroughtBag: Names the driver who delivered a given transfusion bag.
        get_blood_bag_screening: Looks up the infection tests run on a blood bag. Uses the last lab upload.
      asks:
        - "Which fridge is {unit_no} in?"
        - "Can't find bag {unit_no}, what cabinet was it put in?"
      answer: "Unit {unit_no} is in fridge {fridge_id}."
    - takes: [fridge_id]
      gives: [fridge_temp_c]
      as:
        bloodbank_probe_reading: Current degrees Celsius inside a transfusion cold cabinet.
        get_blood_fridge_temperature: Check how cold a blood bank refrigerator is right now.
        bloodFridgeReading: Reads the current temperature inside a blood bank refrigerator.
      not:
        bloodbank_probe_battery: Current charge of the wireless sensor inside a transfusion cold cabinet.
        get_blood_fridge_capacity: Check how many bags a blood bank refrigerator can take.
        bloodFridgeAlarmLimit: Reads the temperature at which a blood fridge starts to beep.
      asks:
        - "temp in {fridge_id}?"
        - "How cold is blood fridge {fridge_id} at the moment?"
      answer: "Fridge {fridge_id} is at {fridge_temp_c} °C."
    - takes: [unit_no, case_no]
      gives: [reservation_ref]
      writes: true
      as:
        reserve_blood_unit: Reserve a unit of blood for a surgical case.
        transfusion_earmark_bag: Sets a bag aside for one operation. Nobody else can then take it.
        holdBloodForSurgery: Puts a blood bag on hold for an upcoming operation.
      not:
        release_blood_unit: Free a unit that a surgical case no longer needs.
        transfusion_report_reaction: Logs that a bag caused side effects in one operation. The safety officer is alerted.
        billBloodToSurgery: Puts the cost of a used blood bag on an operation's account.
      asks:
        - "Keep {unit_no} for case {case_no}."
        - "Theatre case {case_no} needs unit {unit_no} set aside, please."
      answer: "Unit {unit_no} is reserved for {case_no} under {reservation_ref}."
  chains:
    - calls: [get_last_donated_unit, blood_unit_storage, bloodbank_probe_reading]
      ask: "How cold is the fridge holding the last donation from {donor_id}?"
      answer: "Unit {unit_no} is in {fridge_id}, which reads {fridge_temp_c} °C."
    - calls: [get_last_donated_unit, reserve_blood_unit]
      ask: "Set aside {donor_id}'s most recent donation for case {case_no}."
      answer: "I've reserved {unit_no} for {case_no}, reference {reservation_ref}."
