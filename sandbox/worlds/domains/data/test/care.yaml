# Model-written domains for the test split.
hair_salon:
  values:
    client_card: "HC-#####"
    stylist: [Coco Marchetti, Jude Abara, Sienna Volk, Mirko Dunne, Thea Rosales]
    colour_formula: "MIX-##?-###"
    cut_price: 24.00..110.00
    haircut_booking: "CUT-######"
  tools:
    - takes: [client_card]
      gives: [stylist]
      as:
        get_usual_stylist: Get the stylist whom a hair salon client usually sees.
        regularHairdresser: Names the hairdresser who normally looks after a customer.
        client_regular_stylist: Which hairdresser does this salon client normally go to? Returns the name.
      not:
        get_usual_shampoo: Get the products that a hair salon customer tends to buy.
        regularVisitGap: Tells how many weeks a client normally leaves between trips to the hairdresser.
        client_loyalty_stamps: How close is this salon customer to a free blow-dry? Returns the stamps collected.
      asks: ["Who usually does my hair? Card {client_card}.", "regular stylist for {client_card}"]
      answer: "{stylist} is the usual stylist of {client_card}."
    - takes: [client_card]
      gives: [colour_formula]
      as:
        tint_recipe_on_file: Code of the dye mixture last applied to a customer at the hairdresser's.
        get_hair_colour_formula: Get the formula of a salon client's latest hair colour.
        lastDyeFormula: Returns the formula code of the hair dye that a client last had.
      not:
        patch_test_on_file: Outcome of the skin allergy check that a customer took before having dye.
        get_hair_texture: Get whether a salon client's hair is straight, wavy or curly.
        lastVisitSpend: Returns the total that a client paid at the hairdresser's last time.
      asks: ["What colour formula did we use on {client_card} last time?", "I'd like the same shade as before. What's the mix on card {client_card}?"]
      answer: "The last colour formula for {client_card} was {colour_formula}."
    - takes: [stylist]
      gives: [cut_price]
      as:
        get_stylist_cut_price: Get the price of a haircut with a salon stylist.
        hairdresser_trim_fee: What one hairdresser charges for cutting a customer's hair.
        haircutCostWith: Quotes what a salon stylist charges for a haircut.
      not:
        get_stylist_rating: Get the stars that salon customers have given a hairdresser.
        hairdresser_chair_rent: What a freelance stylist pays the salon each week for a place to work.
        haircutDurationWith: Estimates the minutes that a stylist needs for one customer.
      asks: ["How much is a cut with {stylist}?", "What does {stylist} charge for a haircut these days?"]
      answer: "A haircut with {stylist} costs {cut_price}."
    - takes: [client_card, stylist]
      gives: [haircut_booking]
      writes: true
      as:
        book_haircut: Book a salon client the next free haircut with a stylist.
        reserveChairForTrim: Reserves a hairdresser's earliest opening for a customer to have their hair cut.
        newHairAppointment: Puts a customer in a stylist's diary for a cut. The first gap is used.
      not:
        cancel_salon_visit: Call off the haircut that a client has booked with a stylist.
        thankHairdresser: Passes a customer's compliments on to the stylist who cut their hair.
        salon_join_mailing_list: Subscribes a client to a stylist's newsletter. It comes once a month.
      asks: ["Book me a haircut with {stylist}, my card is {client_card}.", "{client_card} wants the next cut {stylist} has free."]
      answer: "The haircut with {stylist} is booked, reference {haircut_booking}."
  chains:
    - calls: [get_usual_stylist, get_stylist_cut_price]
      ask: "What does a cut cost with the person I normally see? My card is {client_card}."
      answer: "A cut with {stylist} costs {cut_price}."
    - calls: [get_usual_stylist, book_haircut]
      ask: "Card {client_card}. Book me a haircut with my usual stylist, please."
      answer: "You're booked in with {stylist}. The reference is {haircut_booking}."

dry_cleaner:
  values:
    docket_number: "DC-######"
    garment_tag: "GT-??####"
    rail_position: "RAIL-###"
    fabric: [mulberry silk, merino wool, washed linen, cashmere, cotton velvet, viscose]
    stain: [red wine, candle wax, ballpoint ink, olive oil, coffee]
    treatment_ticket: "SPOT-#####"
  tools:
    - takes: [docket_number]
      gives: [garment_tag]
      as:
        get_docket_garment_tag: Get the tag of the garment on a dry cleaning docket.
        laundryItemLabel: Gives the label code pinned to the clothing left under a customer's receipt.
        garment_label_for_receipt: Reads a dry cleaner's receipt. Returns the code on the garment's tag.
      not:
        get_docket_total: Get the amount to pay on a dry cleaning order.
        laundryPocketContents: Gives the things found in the pockets of clothing left under a docket.
        counter_clerk_for_receipt: Reads a dry cleaner's docket. Returns who served the customer.
      asks: ["What's the garment tag on docket {docket_number}?", "tag code for the item on {docket_number}"]
      answer: "The garment on docket {docket_number} has tag {garment_tag}."
    - takes: [garment_tag]
      gives: [rail_position]
      as:
        conveyor_slot_lookup: Tells counter staff where an item of laundered clothing is hanging.
        get_garment_rail: Get the rail position of a garment at the dry cleaner's.
        whereIsGarmentHanging: Returns the place on the dry cleaner's rail where an item hangs.
      not:
        solvent_used_lookup: Tells staff which chemical an item of clothing was cleaned in.
        get_garment_fold_choice: Get whether a dry cleaning customer wants an item boxed or on a hanger.
        whoPressedGarment: Returns the worker who ironed an item at the dry cleaner's.
      asks: ["Where's {garment_tag} hanging?", "Customer's waiting and I can't find {garment_tag}. Which rail position?"]
      answer: "{garment_tag} is hanging at {rail_position}."
    - takes: [garment_tag]
      gives: [fabric]
      as:
        get_garment_fabric: Get the fabric of a garment left for dry cleaning.
        clothing_textile_type: Says what cloth a laundry item is made of.
        fabricOfTaggedItem: Which material is this garment made of? Uses the dry cleaner's tag.
      not:
        get_garment_size: Get the size printed in a piece of clothing left for cleaning.
        clothing_prior_damage: Says what rips or missing buttons a laundry item arrived with.
        declaredValueOfItem: What is this garment worth? Uses the figure its owner gave the dry cleaner.
      asks: ["What's {garment_tag} made of?", "Fabric of garment {garment_tag}, please."]
      answer: "{garment_tag} is made of {fabric}."
    - takes: [garment_tag, stain]
      gives: [treatment_ticket]
      writes: true
      as:
        add_stain_removal: Add removal of a stain to a garment's dry cleaning.
        requestSpotTreatment: Asks the laundry to get a particular mark out of an item of clothing.
        treat_garment_stain: Orders spot treatment to take a particular stain out of a garment.
      not:
        record_stain_waiver: Note that the owner accepts a mark on a garment as permanent.
        requestCompensation: Asks the laundry to pay for clothing that it soiled with a particular substance.
        photograph_garment_stain: Saves a picture of a spot on an item as evidence for the dry cleaner.
      asks: ["There's {stain} on {garment_tag}, can you get it out?", "Add stain removal to {garment_tag}: {stain}."]
      answer: "Removal of the {stain} from {garment_tag} is ordered, ticket {treatment_ticket}."
  chains:
    - calls: [get_docket_garment_tag, conveyor_slot_lookup]
      ask: "Where on the rail is the garment for docket {docket_number}?"
      answer: "The garment, {garment_tag}, is at {rail_position}."
    - calls: [get_docket_garment_tag, add_stain_removal]
      ask: "I forgot to say, the coat on docket {docket_number} has {stain} on the sleeve. Please treat that too."
      answer: "The {stain} will be treated under ticket {treatment_ticket}."

tailor_alterations:
  values:
    customer_ref: "TC-#####"
    job_number: "ALT-######"
    tailor: [Anselm Roake, Farida Quist, Lorenzo Pike, Wen Hallam, Odette Sarpong]
    waist_cm: 62..124
    inseam_cm: 66..92
    shorten_mm: 10..80
    hem_ticket: "HEM-#####"
  tools:
    - takes: [customer_ref]
      gives: [job_number]
      as:
        sewing_order_in_progress: Identifies the piece of work that the sewing shop now has for a client.
        get_alteration_job: Get the number of a customer's open alteration job.
        tailoringTicketPending: Returns the reference of whatever a tailor is still altering for a client.
      not:
        sewing_shop_credit: Shows the gift balance that a client can spend on alterations.
        get_customer_fit: Get whether a tailor's client likes alterations slim or loose.
        monogramInitials: Returns the letters that a client has stitched into every tailoring order.
      asks: ["What's the number of my alteration job? I'm customer {customer_ref}.", "open job for {customer_ref}"]
      answer: "The open job for {customer_ref} is {job_number}."
    - takes: [job_number]
      gives: [tailor]
      as:
        get_job_tailor: Get the tailor assigned to an alteration job.
        whoIsSewingIt: Names the needleworker who is adjusting the clothes in an order.
        alteration_order_tailor: Looks up an alteration order. Names the tailor doing the sewing.
      not:
        get_job_thread_colour: Get the shade of thread chosen for an alteration.
        whenIsTheFitting: Gives the day on which a customer tries on the clothes in a tailoring order.
        alteration_cost_estimate: Looks up a sewing job. Quotes what the work should come to.
      asks: ["Which tailor has job {job_number}?", "Who's working on my suit? The job is {job_number}."]
      answer: "{tailor} is working on {job_number}."
    - takes: [customer_ref]
      gives: [waist_cm, inseam_cm]
      as:
        get_trouser_measurements: Get the waist and inseam that the tailor measured for a customer.
        pantsSizingOnFile: Centimetres around a client's middle and along the inside leg, from the last fitting.
        client_waist_and_leg: Returns a client's waist and inside leg measurements, in centimetres.
      not:
        get_shirt_measurements: Get the collar and sleeve length that the tailor noted for a customer.
        hatSizingOnFile: Centimetres around a client's head and from ear to ear.
        client_cloth_and_lining: Returns the materials that a customer picked for their last pair of trousers.
      asks: ["What waist and inseam do you have for {customer_ref}?", "I'm buying trousers online. What were my waist and inside leg? Customer {customer_ref}."]
      answer: "{customer_ref} has a waist of {waist_cm} cm and an inseam of {inseam_cm} cm."
    - takes: [job_number, shorten_mm]
      gives: [hem_ticket]
      writes: true
      as:
        shorten_trouser_hem: Add shortening the trouser hems by some millimetres to an alteration job.
        takeUpPantLegs: Tells the sewing shop to make the legs in an order less long by a given amount.
        alteration_take_up_hem: Has the trouser legs in a tailoring order shortened by the given millimetres.
      not:
        let_out_waistband: Add widening the trousers at the waist by some millimetres to a tailor's job.
        moveJacketButtons: Tells the sewing shop to shift the fastenings in an order by a given amount.
        alteration_pad_shoulders: Has padding of the given thickness sewn into a coat. The tailoring order is updated.
      asks: ["Take the trousers on {job_number} up by {shorten_mm} mm.", "Job {job_number}: the legs are too long, please shorten them {shorten_mm} millimetres."]
      answer: "The trousers on {job_number} will be shortened by {shorten_mm} mm, ticket {hem_ticket}."
  chains:
    - calls: [sewing_order_in_progress, get_job_tailor]
      ask: "Customer {customer_ref} here. Which tailor is doing my alterations?"
      answer: "{tailor} is doing your job, {job_number}."
    - calls: [sewing_order_in_progress, shorten_trouser_hem]
      ask: "On the trousers I left with you, could you also shorten the legs by {shorten_mm} mm? I'm {customer_ref}."
      answer: "I've added that to job {job_number}. The ticket is {hem_ticket}."

day_spa:
  values:
    spa_booking: "SPA-######"
    treatment: [Seaweed Wrap, Hot Stone Ritual, Rosehip Facial, Salt Glow, Bamboo Massage]
    treatment_product: "SKN-####"
    key_ingredient: [shea butter, kaolin clay, argan oil, aloe vera, green tea]
    bottle_count: 10..24
    product_order: "BTQ-#####"
    move_ref: "CHG#####"
    new_treatment: [Mud Cocoon, Lavender Pedicure, Honey Scrub, Scalp Ritual, Oxygen Facial]
  tools:
    - takes: [spa_booking]
      gives: [treatment]
      as:
        get_booked_spa_treatment: Get the treatment that a spa booking is for.
        wellnessSessionType: Says which beauty therapy a guest has reserved.
        therapy_on_reservation: Reads a spa reservation. Returns the name of the treatment the guest chose.
      not:
        get_spa_robe_size: Get the size of the robe laid out for a booking.
        wellnessSessionRoom: Says which cabin a spa guest should go to.
        deposit_on_reservation: Reads a spa booking. Returns how much the guest paid in advance.
      asks: ["Which treatment is booking {spa_booking} for?", "My sister booked me something at the spa, ref {spa_booking}. What is it?"]
      answer: "Booking {spa_booking} is for the {treatment}."
    - takes: [treatment]
      gives: [treatment_product]
      as:
        lotion_used_in_therapy: Identifies the cosmetic that beauticians apply during a given therapy.
        get_treatment_product: Get the code of the skincare product used in a spa treatment.
        ritual_cream_sku: Returns the article number of the cream that goes on the skin in a spa therapy.
      not:
        therapy_health_warnings: Lists the conditions under which beauticians must not give a treatment.
        get_treatment_length: Get the minutes that a spa therapy takes from start to finish.
        musicPlayedInTreatment: Returns the playlist that guests hear during a spa session.
      asks: ["Which product do you use in the {treatment}?", "product code for what goes on the skin in the {treatment}"]
      answer: "The {treatment} uses product {treatment_product}."
    - takes: [treatment_product]
      gives: [key_ingredient]
      as:
        get_main_ingredient: Get the main ingredient of a spa skincare product.
        cosmeticBaseSubstance: Tells what a beauty lotion chiefly consists of.
        skincare_key_ingredient: What is this spa lotion mostly made from? Names its chief ingredient.
      not:
        get_shelf_life: Get how long a spa skincare product keeps after opening.
        cosmeticRetailPrice: Tells what a jar of beauty lotion sells for in the spa shop.
        skincare_origin_country: Where is this cosmetic manufactured? Names the country on the label.
      asks: ["What's the main ingredient in {treatment_product}?", "What is {treatment_product} mostly made of?"]
      answer: "The main ingredient of {treatment_product} is {key_ingredient}."
    - takes: [spa_booking, new_treatment]
      gives: [move_ref]
      writes: true
      as:
        change_spa_treatment: Change a spa booking to a different treatment.
        swapReservedTherapy: Replaces the beauty therapy that a guest reserved with another one.
        switch_booked_therapy: Switches a spa reservation over to another treatment, in place of the first.
      not:
        add_second_treatment: Append one more therapy to a spa booking, after the first.
        emailTherapyLeaflet: Sends the guest on a reservation a description of one beauty treatment.
        gift_spa_voucher: Buys a friend a voucher for a treatment, charged to the guest's booking.
      asks: ["Can I have the {new_treatment} instead on {spa_booking}?", "Switch booking {spa_booking} to the {new_treatment}."]
      answer: "Booking {spa_booking} is changed to the {new_treatment}, reference {move_ref}."
    - takes: [treatment_product, bottle_count]
      gives: [product_order]
      writes: true
      as:
        restock_spa_product: Order more bottles of a skincare product for the spa.
        purchase_cosmetic_supplies: Buys a quantity of one beauty lotion from the wholesaler.
        reorderSkincareBottles: Orders bottles of a spa lotion from the wholesaler. Returns the purchase number.
      not:
        write_off_spa_product: Remove expired bottles of skincare from the stock count.
        return_faulty_cosmetics: Ships a quantity of one spoiled lotion back to the spa's wholesaler.
        printShelfLabels: Prints price stickers for bottles of a beauty product. Returns the print job's number.
      asks: ["We're low on {treatment_product}. Order {bottle_count} bottles.", "restock {treatment_product} x {bottle_count}"]
      answer: "{bottle_count} bottles of {treatment_product} are ordered as {product_order}."
  chains:
    - calls: [get_booked_spa_treatment, lotion_used_in_therapy, get_main_ingredient]
      ask: "I have sensitive skin. What's the main ingredient of the product you'll use on me for booking {spa_booking}?"
      answer: "Your {treatment} uses {treatment_product}, which is mainly {key_ingredient}."
    - calls: [lotion_used_in_therapy, restock_spa_product]
      ask: "Order {bottle_count} more bottles of whatever we use for the {treatment}."
      answer: "I've ordered {bottle_count} bottles of {treatment_product}, order {product_order}."
