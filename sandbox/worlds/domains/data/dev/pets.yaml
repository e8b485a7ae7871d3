# Model-written domains for the dev split.
vet_clinic:
  values:
    animal_id: "PET-#####"
    weight_kg: 10.20..48.90
    prescription_id: "VRX######"
    medicine: [meloxicam, amoxicillin, gabapentin, prednisolone, fenbendazole, pimobendan]
    dose_mg: 10..400
    refill_order: "RF-#####"
  tools:
    - takes: [animal_id]
      gives: [weight_kg]
      as:
        get_pet_weight: Get a pet's weight from its latest vet visit.
        last_scale_reading: How many kilograms the animal was when the clinic last put it on the scales.
        vetPatientWeight: Most recent body weight of an animal at the vet clinic, in kilograms.
      not:
        vaccination_history: List the jabs that a pet has had at the veterinary surgery.
        last_pulse_reading: How fast the pet's heart was beating when the clinic last examined it.
        vetPatientBreed: Breed of an animal as recorded in the vet clinic's files.
      asks: ["How heavy was {animal_id} at the last visit?", "latest weight for patient {animal_id}"]
      answer: "{animal_id} last weighed {weight_kg} kg."
    - takes: [animal_id]
      gives: [prescription_id]
      as:
        active_rx_for_animal: Returns the reference of the medication order an animal is now on.
        get_pet_prescription: Look up a pet's current veterinary prescription number.
        currentVetPrescription: Finds the prescription that is active for an animal. Returns its number.
      not:
        insurer_on_file: Names the company that covers an animal's veterinary bills.
        get_pet_blood_type: Look up an animal's blood group in the veterinary records.
        unpaidSurgeryBill: Is anything owing for this pet's treatment? Returns the open invoice.
      asks: ["Which prescription is {animal_id} on at the moment?", "I've lost the label. What's the prescription number for my dog, {animal_id}?"]
      answer: "The current prescription for {animal_id} is {prescription_id}."
    - takes: [prescription_id]
      gives: [medicine, dose_mg]
      as:
        get_vet_drug_and_dose: Get the drug and the dose on a veterinary prescription.
        rx_what_to_give: Tells an owner which medicine to give their pet, and how many milligrams.
        petMedicationDosage: Shows the medicine named on a pet's prescription along with its dose.
      not:
        get_prescribing_vet: Get the name and licence of the vet who signed a prescription.
        rx_what_it_costs: Tells an owner the price of their pet's prescription, and the tax on it.
        validUntilDate: The last day on which a pharmacy will accept a veterinary prescription.
      asks: ["What drug is {prescription_id} for, and at what dose?", "Remind me what I'm meant to give the dog on {prescription_id} and how much."]
      answer: "Prescription {prescription_id} is for {medicine} at {dose_mg} mg."
    - takes: [prescription_id]
      gives: [refill_order]
      writes: true
      as:
        refill_vet_prescription: Order a refill of a pet's veterinary prescription.
        dispenseRepeat: Has the animal pharmacy prepare another supply of the same medicine.
        pet_meds_reorder: Reorders the medicine on a pet's prescription. The clinic prepares a new supply.
      not:
        revoke_vet_prescription: Revoke a pet's prescription so that the pharmacy stops honouring it.
        reprintDispensingLabel: Has the veterinary pharmacy print a new label for a medicine bottle.
        pet_meds_flag_reaction: Flags that an animal reacted badly to a prescription. The clinic is alerted.
      asks: ["We're nearly out of tablets, can you refill {prescription_id}?", "Repeat {prescription_id} please."]
      answer: "I've ordered a refill of {prescription_id}. The order number is {refill_order}."
  chains:
    - calls: [active_rx_for_animal, get_vet_drug_and_dose]
      ask: "What medicine is {animal_id} taking right now, and how much of it?"
      answer: "{animal_id} is on {medicine} at a dose of {dose_mg} mg."
    - calls: [active_rx_for_animal, refill_vet_prescription]
      ask: "Order more of whatever my dog {animal_id} is currently prescribed."
      answer: "Prescription {prescription_id} is being refilled under order {refill_order}."

pet_microchip_registry:
  values:
    chip_number: "9##-###-######"
    keeper_id: "KP-######"
    keeper_phone: "555-01##"
    pet_name: [Biscuit, Juniper, Mochi, Rascal, Pumpernickel, Tilly]
    alert_id: "LOST-#####"
    last_seen: [Alder Park, Quarry Road, Millpond Green, Fenwick Common, Tanner Street]
  tools:
    - takes: [chip_number]
      gives: [keeper_id]
      as:
        get_chip_keeper: Get the ID of the keeper registered to a pet's microchip.
        whose_animal_is_this: Takes a scanned transponder code. Says which owner the animal belongs to.
        microchipOwnerLookup: Identifies the registered owner of the animal that carries a microchip.
      not:
        get_chip_implanter: Get the ID of the clinic that implanted an animal's microchip.
        species_from_scan: Cat, dog or rabbit? Works out the kind of pet from its microchip.
        microchipMakerLookup: Identifies the factory that made the microchip a pet carries.
      asks: ["Who's the registered keeper for chip {chip_number}?", "Just scanned a stray and got {chip_number}. Whose is it?"]
      answer: "Chip {chip_number} is registered to keeper {keeper_id}."
    - takes: [keeper_id]
      gives: [keeper_phone]
      as:
        owner_contact_number: The number to ring to reach the owner of a chipped animal.
        getKeeperPhone: Retrieve a pet keeper's telephone from the microchip register.
        petreg_owner_phone: Returns the phone number that the microchip register holds for an owner.
      not:
        household_animal_count: Counts the chipped cats and dogs listed under one owner.
        postalDistrictOnFile: Says in which part of the country a pet's keeper lives.
        petreg_owner_plan: Returns the subscription plan that an owner has with the microchip database.
      asks: ["What number can I call keeper {keeper_id} on?", "phone for {keeper_id}"]
      answer: "You can reach keeper {keeper_id} on {keeper_phone}."
    - takes: [keeper_id, pet_name]
      gives: [chip_number]
      as:
        get_pet_chip_number: Get the microchip number of a keeper's pet by its name.
        implanted_transponder_code: Tells an owner which code is on the transponder inside one of their animals.
        findChipCode: Returns the microchip code of an animal, from its owner and its name.
      not:
        get_pet_coat_markings: Describes the fur colour noted for a keeper's microchipped animal.
        implanted_body_site: Tells a vet where under the skin a named pet carries its transponder.
        findBirthYear: Look up in the microchip register when an owner's cat or dog was born.
      asks: ["What's {pet_name}'s microchip number? My keeper ID is {keeper_id}.", "chip number for {pet_name}, keeper {keeper_id}"]
      answer: "{pet_name} has the microchip {chip_number}."
    - takes: [chip_number, last_seen]
      gives: [alert_id]
      writes: true
      as:
        report_pet_missing: Report a microchipped pet as missing from the place where it was last seen.
        raiseLostAnimalAlert: Warns nearby vets and shelters that an animal has disappeared at a location.
        chip_flag_lost: Flags a microchipped animal as lost near a place. An alert goes out.
      not:
        report_pet_bite: Report that a microchipped animal bit somebody at the given place.
        raiseAnimalNoiseComplaint: Complains to the warden that a chipped pet keeps barking at a location.
        chip_set_home_area: Saves a place as the new home of a microchipped animal. The old address is erased.
      asks: ["My dog ran off at {last_seen}! Chip is {chip_number}. Please report him missing.", "Mark {chip_number} as lost, last seen around {last_seen}."]
      answer: "I've reported {chip_number} missing near {last_seen}. The alert number is {alert_id}."
  chains:
    - calls: [get_chip_keeper, owner_contact_number]
      ask: "Found a cat with chip {chip_number}. What number do I ring to reach its owner?"
      answer: "Ring {keeper_phone}, the number of keeper {keeper_id}."
    - calls: [get_pet_chip_number, report_pet_missing]
      ask: "{pet_name} slipped the lead at {last_seen} and is gone. I don't know the chip number, but I'm keeper {keeper_id}. Please report it."
      answer: "{pet_name} is reported missing near {last_seen}, alert {alert_id}."

boarding_kennel:
  values:
    stay_ref: "STAY-#####"
    pen_code: "PEN-?##"
    carer: [Odile Marsh, Tobias Wren, Priya Solberg, Kenji Aldous, Marta Quill]
    grams_per_meal: 80..480
    walk_minutes: 15..90
    walk_booking: "WLK#####"
    cleaning_job: "CLN-####"
  tools:
    - takes: [stay_ref]
      gives: [pen_code]
      as:
        get_kennel_pen: Get the pen that a dog occupies during a kennel stay.
        boarder_enclosure: Shows in which enclosure a boarded pet is being housed.
        whichPenForStay: Returns the pen where the dog on a boarding reservation is housed.
      not:
        get_kennel_bill: Get the total that a dog's boarding stay will cost.
        boarder_belongings: Shows which toys and blankets a pet brought along to the kennel.
        whoCollectsAfterStay: Returns the person who may fetch the dog when a boarding reservation ends.
      asks: ["Which pen is the dog on {stay_ref} in?", "Where have we put the boarder for stay {stay_ref}?"]
      answer: "The dog on {stay_ref} is in {pen_code}."
    - takes: [pen_code]
      gives: [carer]
      as:
        enclosure_attendant: Names the attendant on duty for a dog boarding enclosure.
        get_pen_carer: Find out who is looking after a kennel pen today.
        kennelHandOnDuty: Which staff member is on duty at this pen? Reads today's kennel rota.
      not:
        enclosure_floor_area: Gives the floor area of a dog boarding pen in square metres.
        thermostat_reading: Reports how warm it is inside one of the dog pens.
        kennelWebcamChannel: Which camera is pointed at this pen? Owners can watch their dog on it.
      asks: ["Who's looking after {pen_code} today?", "attendant on duty for {pen_code}?"]
      answer: "{carer} is looking after {pen_code} today."
    - takes: [stay_ref]
      gives: [grams_per_meal]
      as:
        get_boarding_meal_size: Get how many grams of food a boarding dog has per meal.
        kennel_feed_ration: Weight of the portion to serve a kennel guest at each feeding.
        dogPortionForStay: The food portion, in grams, for each meal of a dog's kennel stay.
      not:
        get_boarding_meal_times: Get the hours at which a kennel guest has its food.
        kennel_arrival_weight: Weight of the dog itself on the day its boarding began.
        dogAllergiesForStay: The ingredients to keep out of each meal during a dog's kennel stay.
      asks: ["How much food per meal for {stay_ref}?", "I'm doing the bowls. How many grams does the dog on {stay_ref} get?"]
      answer: "The dog on {stay_ref} gets {grams_per_meal} g per meal."
    - takes: [stay_ref, walk_minutes]
      gives: [walk_booking]
      writes: true
      as:
        add_kennel_walk: Add an extra walk of some minutes to a dog's kennel stay.
        bookLeashOuting: Arranges for a boarded pet to be taken out on the lead for a set time.
        boarding_book_walk: Books a walk of the chosen length for a boarded dog.
      not:
        schedule_video_call: Lets an owner see their boarded dog on screen for some minutes.
        bookBoarderMassage: Arranges for a kennel guest to be massaged for a set time.
        boarding_delay_pickup: Postpones the collection of a boarded dog by the chosen number of minutes.
      asks: ["Add a walk of {walk_minutes} minutes to {stay_ref}.", "Could someone take my dog out for an extra {walk_minutes} min walk? The stay is {stay_ref}."]
      answer: "A walk of {walk_minutes} minutes is booked for {stay_ref}, reference {walk_booking}."
    - takes: [pen_code]
      gives: [cleaning_job]
      writes: true
      as:
        request_pen_cleaning: Request that a kennel pen be cleaned.
        sanitise_dog_enclosure: Sends staff to wash down and disinfect a dog boarding enclosure.
        penCleanupJob: Opens a job to have a dog's pen washed. Returns the job number.
      not:
        request_pen_repair: Request that the gate of a dog enclosure be mended.
        heat_lamp_on: Switches on the warming lamp that hangs above a kennel pen.
        refillWaterBowl: Has the drinking water in a pen topped up. An attendant is paged.
      asks: ["{pen_code} is filthy, get it cleaned.", "Please raise a cleaning job for {pen_code}."]
      answer: "Cleaning of {pen_code} is requested as job {cleaning_job}."
  chains:
    - calls: [get_kennel_pen, enclosure_attendant]
      ask: "Who is taking care of my dog's pen today? Our stay is {stay_ref}."
      answer: "{carer} is on duty at your dog's pen, {pen_code}."
    - calls: [get_kennel_pen, request_pen_cleaning]
      ask: "The dog on {stay_ref} has been sick. Have its pen cleaned."
      answer: "{pen_code} will be cleaned under job {cleaning_job}."

animal_shelter:
  values:
    rescue_name: [Pepper, Gulliver, Nutmeg, Clementine, Bramble, Ziggy]
    intake_number: "INT-#####"
    adoption_fee: 45.00..320.00
    foster_home: "FH-####"
    applicant_id: "APL#####"
    application_ref: "ADO-######"
  tools:
    - takes: [rescue_name]
      gives: [intake_number]
      as:
        find_intake_number: Find a shelter animal's intake number by its name.
        rescueRecordId: Gives the identifier under which a rescued pet was admitted, from what it is called.
        shelter_id_by_name: Look up a rescued animal by name. Returns its shelter identifier.
      not:
        find_intake_reason: Find why a named animal was given up to the shelter.
        rescueTemperament: Gives the staff's notes on how a rescued pet behaves with children and strangers.
        shelter_photo_by_name: Look up a rescued pet by name. Returns its portrait from the adoption gallery.
      asks: ["What's {rescue_name}'s intake number?", "I need the shelter ID of the cat called {rescue_name}."]
      answer: "{rescue_name} has the intake number {intake_number}."
    - takes: [intake_number]
      gives: [adoption_fee]
      as:
        rehoming_price: What a new owner pays to take a rescued pet home for good.
        get_adoption_fee: Get the fee for adopting a shelter animal.
        adoptionCost: Returns the amount that the shelter charges for adopting a rescued pet.
      not:
        rehoming_requirements: What kind of garden and household a rescued animal needs from a new owner.
        get_adoption_enquiry_count: Get how many people have enquired about a shelter pet.
        costOfCareSoFar: Returns the amount that the shelter has spent on feeding an animal.
      asks: ["How much is it to adopt {intake_number}?", "adoption fee {intake_number}"]
      answer: "Adopting {intake_number} costs {adoption_fee}."
    - takes: [intake_number]
      gives: [foster_home]
      as:
        get_foster_home: Get the foster home where a shelter animal is staying.
        temporary_carer_household: Identifies which volunteer household is minding a rescued pet until adoption.
        rescueFosterPlacement: Shows the household that currently fosters an animal for the shelter.
      not:
        get_found_location: Get the street where a shelter animal was picked up as a stray.
        collar_size_worn: Gives the neck measurement that was taken when a rescued pet arrived.
        rescueLittermates: Shows the brothers and sisters that came into the shelter with an animal.
      asks: ["Which foster home has {intake_number}?", "Where is {intake_number} being fostered at the moment?"]
      answer: "{intake_number} is with foster home {foster_home}."
    - takes: [intake_number, applicant_id]
      gives: [application_ref]
      writes: true
      as:
        apply_to_adopt: Submit a person's application to adopt a shelter animal.
        rehoming_request_create: Files someone's bid to become the permanent owner of a rescued pet.
        newAdoptionRequest: Records that a person wants to adopt a rescued animal. Staff then review the application.
      not:
        apply_to_sponsor: Sign a person up to pay monthly for a shelter animal's food.
        withdraw_interest: Retracts what someone filed earlier, as they no longer wish to adopt the pet.
        newPhotoUpdatesSubscriber: Records that a person wants weekly pictures of a rescued animal. Staff then email them.
      asks: ["I'm applicant {applicant_id} and I want to adopt {intake_number}.", "File an adoption application for {intake_number} on behalf of {applicant_id}."]
      answer: "The application by {applicant_id} to adopt {intake_number} is filed as {application_ref}."
  chains:
    - calls: [find_intake_number, rehoming_price]
      ask: "We've fallen for {rescue_name}. What's the adoption fee?"
      answer: "The fee to adopt {rescue_name} is {adoption_fee}."
    - calls: [find_intake_number, apply_to_adopt]
      ask: "Put in my application to adopt {rescue_name}. My applicant ID is {applicant_id}."
      answer: "Your application for {rescue_name} is in, reference {application_ref}."
