# Model-written domains for the train split.

restaurant_floor:
  values:
    table_no: "T-###"
    check_id: "CHK#####"
    check_total: 18.50..420.00
    server_name: [Marisol, Tobias, Anjali, Kwame, Ingrid, Renzo]
    dish: [mushroom risotto, grilled halloumi, lamb tagine, onion soup, lemon tart]
    ticket_no: "KT-####"
  tools:
    - takes: [table_no]
      gives: [check_id]
      as:
        get_open_check: Get the check currently open at a restaurant table.
        pos_running_tab: Finds the ID of the bill that a seated dining party is running up.
        openTabAtTable: Finds the ID of the bill currently open at a restaurant table.
      not:
        get_table_covers: Get the number of guests currently eating at a restaurant table.
        pos_running_course: Finds whether a seated dining party is on starters, mains or dessert.
        tableNextBooking: Returns which party is due after the diners now at a table.
      asks:
        - "Which check is open on {table_no}?"
        - "bill number for table {table_no}"
      answer: "Table {table_no} is on check {check_id}."
    - takes: [check_id]
      gives: [check_total]
      as:
        restaurant_check_total: Total owed on a restaurant check, tax included.
        amountDueForMeal: Works out what diners must pay to settle their tab.
        get_dining_bill_sum: Adds up a restaurant bill. Returns the full amount to pay.
      not:
        restaurant_check_tip: Gratuity that guests left on a restaurant check.
        paymentMethodForMeal: Shows whether diners used cash or card to settle their tab.
        get_dining_bill_age: Times a restaurant bill. Returns the minutes since it was opened.
      asks:
        - "What does {check_id} come to?"
        - "The guests want to pay. Total on {check_id}?"
      answer: "Check {check_id} comes to {check_total}."
    - takes: [table_no]
      gives: [server_name]
      as:
        who_is_waiting_on: Names the member of floor staff attending to a dining party.
        get_table_server: Get the server assigned to a restaurant table.
        whoIsTableServer: Names the waiter assigned to a restaurant table tonight.
      not:
        who_is_waiting_for: Names the walk-in guests queuing for a particular dining spot.
        get_table_seat_count: Get how many chairs fit around a restaurant table.
        winePouredForTable: Shows which bottles were served to a table in the restaurant tonight.
      asks:
        - "Who's serving {table_no}?"
        - "whose table is {table_no} tonight"
      answer: "{server_name} is serving table {table_no}."
    - takes: [check_id, dish]
      gives: [ticket_no]
      writes: true
      as:
        add_dish_to_check: Add a dish to a restaurant check and send it to the kitchen.
        posFireItem: Rings up one more menu item on a tab so the cooks start it.
        order_dish_for_diners: Orders a menu item from the kitchen, charged to an open restaurant bill.
      not:
        comp_dish_on_check: Make a dish on a restaurant check free of charge.
        posVoidItem: Strikes one menu item from a tab so the cooks skip it.
        mark_dish_served: Notes that an item on an open bill has left the kitchen and reached the diners.
      asks:
        - "One {dish} on {check_id}, please."
        - "Check {check_id} would also like the {dish}."
      answer: "The {dish} is on {check_id}, kitchen ticket {ticket_no}."
  chains:
    - calls: [get_open_check, restaurant_check_total]
      ask: "How much does table {table_no} owe?"
      answer: "Table {table_no} owes {check_total} on check {check_id}."
    - calls: [get_open_check, add_dish_to_check]
      ask: "{table_no} just asked for the {dish}, put it through"
      answer: "I've added the {dish} to {check_id}; the kitchen ticket is {ticket_no}."

meal_delivery:
  values:
    order_no: "FD-#######"
    rider_id: "RD####"
    rider_rating: 3.60..4.99
    eta_minutes: 11..58
    tip_amount: 1.50..12.00
    tip_receipt: "TIP-######"
    missing_item: [garlic bread, spring rolls, mango lassi, side salad, sweet potato fries]
    refund_ref: "MR-??###"
  tools:
    - takes: [order_no]
      gives: [rider_id]
      as:
        get_takeaway_rider: Get the rider who is delivering a takeaway order.
        whoBringsMyFood: Identifies the courier carrying a meal to the customer.
        takeaway_food_rider: Identifies the courier delivering a takeaway order to the customer.
      not:
        get_takeaway_kitchen: Get the restaurant that is cooking a takeaway order.
        whoSignedForFood: Identifies the person who accepted a meal at the door.
        food_order_courier_fee: Returns the delivery charge added to a food order.
      asks:
        - "Who's delivering {order_no}?"
        - "rider on order {order_no}"
      answer: "Rider {rider_id} is bringing order {order_no}."
    - takes: [rider_id]
      gives: [rider_rating]
      as:
        food_rider_rating: Average customer rating of a food delivery rider.
        courierStarScore: Shows how highly people have scored a meal courier, out of five.
        get_rider_review_average: Mean stars from a takeaway rider's customer reviews. Covers the past year.
      not:
        food_rider_earnings: Average weekly pay of a food delivery rider.
        courierAcceptScore: Shows how often a meal courier takes the jobs on offer.
        get_rider_review_replies: Responses a takeaway rider wrote to customer complaints. Covers the past year.
      asks:
        - "How well rated is {rider_id}?"
        - "stars for courier {rider_id}?"
      answer: "Rider {rider_id} is rated {rider_rating} out of 5."
    - takes: [order_no]
      gives: [eta_minutes]
      as:
        meal_arrival_countdown: Minutes remaining until a meal reaches the customer's door.
        getTakeawayEta: Estimate how soon a food order will be delivered.
        food_delivery_wait: Tells a customer how many more minutes until their order arrives.
      not:
        meal_cancel_countdown: Minutes remaining in which the customer may still call off a meal.
        getTakeawayCalories: Estimate how much energy a food order contains.
        food_delivery_note: Tells what instructions a customer left for when their order arrives.
      asks:
        - "how much longer for {order_no}, I'm starving"
        - "When will order {order_no} get here?"
      answer: "Order {order_no} should arrive in {eta_minutes} minutes."
    - takes: [rider_id, tip_amount]
      gives: [tip_receipt]
      writes: true
      as:
        tip_food_rider: Send a tip to a food delivery rider.
        addCourierGratuity: Pays a meal courier something extra as a customer's thank-you.
        send_rider_gratuity: Pays a food delivery courier a tip as the customer's thank-you.
      not:
        fine_food_rider: Deduct a penalty from a food delivery rider's pay.
        setCourierCashLimit: Caps how much customer money a meal courier may carry.
        rider_fuel_reimburse: Repays a takeaway rider the amount they spent on petrol.
      asks:
        - "Tip {rider_id} {tip_amount} from me."
        - "{rider_id} was lovely, I want to leave {tip_amount} as a thank you"
      answer: "I've tipped {rider_id} {tip_amount}; your receipt is {tip_receipt}."
    - takes: [order_no, missing_item]
      gives: [refund_ref]
      writes: true
      as:
        refund_missing_food: Refund an item that was missing from a takeaway order.
        creditUndeliveredDish: Gives the customer their money back for part of a meal that never came.
        refund_undelivered_dish: Gives money back for an item that never came with a takeaway order.
      not:
        resend_missing_food: Dispatch a replacement for an item left out of a takeaway order.
        rateDeliveredDish: Gives a thumbs-up to part of a meal that the customer enjoyed.
        takeaway_item_favourite: Saves one item of a food delivery for quick reordering.
      asks:
        - "No {missing_item} in {order_no}. I want my money back for that."
        - "Please refund the {missing_item} missing from order {order_no}."
      answer: "I've refunded the {missing_item}; the reference is {refund_ref}."
  chains:
    - calls: [get_takeaway_rider, food_rider_rating]
      ask: "What's the rating of the person delivering {order_no}?"
      answer: "Your rider, {rider_id}, is rated {rider_rating}."
    - calls: [get_takeaway_rider, tip_food_rider]
      ask: "Give {tip_amount} to whoever brought order {order_no}."
      answer: "I've sent {tip_amount} to rider {rider_id}, receipt {tip_receipt}."

home_recipes:
  values:
    ingredient: [aubergine, chickpeas, rhubarb, fennel, butternut squash, leeks]
    recipe_id: "RCP-#####"
    kcal: 180..920
    servings: 10..24
    flour_g: 150..1800
    collection: [Weeknight Dinners, Batch Cooking, Sunday Lunch, Picnic Ideas, Try Soon]
    bookmark_id: "BM######"
  tools:
    - takes: [ingredient]
      gives: [recipe_id]
      as:
        top_recipe_by_ingredient: Find the best-rated recipe that uses an ingredient.
        whatToCookWith: Suggests the dish home cooks like most for a particular foodstuff.
        cookbook_best_match: Returns the highest-rated recipe featuring an ingredient. Only one dish comes back.
      not:
        top_swap_by_ingredient: Find the best substitute when a recipe's ingredient is unavailable.
        whenToCookWith: Suggests the season in which a particular foodstuff tastes best.
        cookbook_storage_tip: Returns advice on keeping an ingredient fresh. Only one tip comes back.
      asks:
        - "I've got loads of {ingredient}. What's the top recipe?"
        - "best thing to make with {ingredient}"
      answer: "The top-rated recipe with {ingredient} is {recipe_id}."
    - takes: [recipe_id]
      gives: [kcal]
      as:
        get_recipe_calories: Get the calories in one serving of a recipe.
        dish_energy_per_portion: Tells home cooks how many kcal a single helping of a dish provides.
        recipeKcal: Energy content of a recipe, in calories per portion.
      not:
        get_recipe_protein: Get the grams of protein in one serving of a recipe.
        dish_cost_per_portion: Tells home cooks what they will spend on a single helping.
        recipeOvenEnergy: Electricity that the oven uses to cook a recipe.
      asks:
        - "How many calories a serving is {recipe_id}?"
        - "kcal in {recipe_id}"
      answer: "One serving of {recipe_id} has {kcal} kcal."
    - takes: [recipe_id, servings]
      gives: [flour_g]
      as:
        scale_recipe_flour: Work out the flour a recipe needs for a number of servings.
        flourForHeadcount: Grams of flour to weigh out when making a dish for so many people.
        recipe_flour_needed: Calculates the grams of flour to weigh out for a recipe's chosen number of servings.
      not:
        scale_recipe_time: Work out how long a recipe must bake for a number of servings.
        tinSizeForHeadcount: Which pan to grease and flour when making a dish for so many people.
        recipe_sugar_amount: Adjusts a recipe's sugar quantity to suit the requested portions.
      asks:
        - "How much flour if I make {recipe_id} for {servings}?"
        - "Cooking {recipe_id} for {servings} people and need the flour weight."
      answer: "For {servings} servings you need {flour_g} g of flour."
    - takes: [recipe_id, collection]
      gives: [bookmark_id]
      writes: true
      as:
        save_recipe_to_collection: Save a recipe to one of the user's collections.
        cookbookBookmark: Files a dish in a named personal folder for later.
        bookmark_recipe: Files a recipe in one of the user's named collections. It can be found there later.
      not:
        drop_recipe_from_collection: Remove a recipe from one of the user's collections.
        cookbookSetCover: Uses a dish's photo as the picture on a named personal folder.
        print_recipe_from_folder: Sends a recipe in a cook's folder to the printer. Photos are left off.
      asks:
        - "Save {recipe_id} under {collection}."
        - "can you pop {recipe_id} in my {collection} list"
      answer: "I've saved {recipe_id} to {collection} as bookmark {bookmark_id}."
  chains:
    - calls: [top_recipe_by_ingredient, get_recipe_calories]
      ask: "How many calories per serving are in your best recipe with {ingredient}?"
      answer: "That's {recipe_id}, at {kcal} kcal a serving."
    - calls: [top_recipe_by_ingredient, save_recipe_to_collection]
      ask: "Find the top recipe for {ingredient} and keep it in {collection}."
      answer: "Recipe {recipe_id} is now in {collection}, bookmark {bookmark_id}."

craft_brewery:
  values:
    beer_name: [Foggy Heron, Copper Lantern, Night Plough, Amber Thistle, Quiet Badger]
    brew_no: "GY-####"
    tank_id: "FV##"
    gravity_points: 1008..1062
    tank_temp_c: 8.50..22.00
    hop_kg: 10..45
    addition_ref: "DH-#####"
  tools:
    - takes: [beer_name]
      gives: [brew_no]
      as:
        latest_brew_of_beer: Get the number of the most recent batch brewed of a beer.
        current_gyle_lookup: Finds the brewery's newest production run for a named ale or lager.
        newestBeerBatch: Returns the batch of a beer that the brewery made last.
      not:
        latest_award_of_beer: Get the most recent medal that a beer has won.
        current_grist_lookup: Finds the malt blend the brewery uses for a named ale or lager.
        typicalBeerBatchSize: Returns how many litres of a beer are usually made at once.
      asks:
        - "What's the latest batch of {beer_name}?"
        - "newest gyle number for {beer_name}"
      answer: "The latest batch of {beer_name} is {brew_no}."
    - takes: [brew_no]
      gives: [tank_id]
      as:
        get_brew_fermenter: Get the fermenter that holds a batch of beer.
        cellarVesselForGyle: Shows which brewery tank a production run is sitting in.
        fermenter_for_brew: Shows which brewery tank a batch of beer is sitting in.
      not:
        get_brew_yeast: Get the yeast strain that is fermenting a batch of beer.
        cellarLossForGyle: Shows how many litres a production run lost between brewery tanks.
        beer_batch_brewer: Names the person who mashed in a beer batch.
      asks:
        - "Which tank is {brew_no} in?"
        - "fermenter for batch {brew_no}?"
      answer: "Batch {brew_no} is in {tank_id}."
    - takes: [tank_id]
      gives: [gravity_points, tank_temp_c]
      as:
        fermenter_live_readings: Current gravity and temperature of the beer in a fermenter.
        probeBreweryVessel: Reports how dense and how warm the wort inside a tank is now.
        get_tank_gravity_temp: Reads a brewery tank's sensors. Gives present specific gravity and temperature.
      not:
        fermenter_live_pressure: Current carbon dioxide pressure above the beer in a fermenter.
        breweryVesselLastClean: Reports how long ago and how hot a tank was rinsed with caustic.
        get_tank_temp_schedule: Reads a brewery tank's cooling programme. Gives the steps planned for coming days.
      asks:
        - "Gravity and temp on {tank_id}?"
        - "How's the beer in {tank_id} reading right now, density and temperature?"
      answer: "{tank_id} reads a gravity of {gravity_points} at {tank_temp_c} °C."
    - takes: [brew_no, hop_kg]
      gives: [addition_ref]
      writes: true
      as:
        log_dry_hop: Log that kilograms of hops were added to a batch of beer.
        gyleRecordHopping: Enters a completed hop charge, by weight, on a production run's brewery sheet.
        record_dry_hopping: Enters the weight of hops added to a batch of beer in the brewery log.
      not:
        order_dry_hops: Buy kilograms of hops from the merchant for an upcoming batch.
        gyleRecordFruiting: Enters a completed fruit purée charge, by weight, on a brewery sheet.
        record_hop_removal: Notes the weight of spent hops just drained out of a beer batch.
      asks:
        - "Just threw {hop_kg} kg of hops into {brew_no}, log it."
        - "Record a {hop_kg} kg dry hop for {brew_no}."
      answer: "I've logged {hop_kg} kg of hops on {brew_no} as {addition_ref}."
  chains:
    - calls: [latest_brew_of_beer, get_brew_fermenter, fermenter_live_readings]
      ask: "What are the gravity and temperature of the newest batch of {beer_name}?"
      answer: "Batch {brew_no} in {tank_id} is at {gravity_points} and {tank_temp_c} °C."
    - calls: [latest_brew_of_beer, log_dry_hop]
      ask: "We added {hop_kg} kg of hops to the latest {beer_name}. Please note it down."
      answer: "That's logged on batch {brew_no} as {addition_ref}."

wholesale_bakery:
  values:
    cafe_account: "CAF-####"
    standing_order: "SO#####"
    loaves: 12..160
    bread: [seeded rye, white sourdough, olive focaccia, brioche, spelt tin]
    proof_minutes: 45..240
    weekly_cost: 60.00..940.00
    new_loaves: 10..200
    change_ref: "BC-#####"
  tools:
    - takes: [cafe_account]
      gives: [standing_order]
      as:
        find_bread_standing_order: Find the standing bread order that a café has with the bakery.
        recurringBakeContract: Gives the ID of a trade customer's regular loaf supply arrangement.
        bakery_regular_order_id: Looks up which repeating bakery order belongs to a café account.
      not:
        find_bread_crate_debt: Find how many crates a café has yet to return to the bakery.
        recentBakeComplaint: Gives the ID of a trade customer's last grievance about loaf quality.
        bakery_account_rep_id: Looks up which salesperson handles a café's orders.
      asks:
        - "What's the standing order number for {cafe_account}?"
        - "We're {cafe_account}, can't remember our regular order's ID"
      answer: "Account {cafe_account} has standing order {standing_order}."
    - takes: [standing_order]
      gives: [loaves, weekly_cost]
      as:
        bread_order_summary: Daily loaf count and weekly price of a standing bread order.
        describe_bake_subscription: Shows how much a bakery sends each morning under a recurring arrangement, and the charge per week.
        describeBreadOrder: Shows the daily loaf count on a standing bakery order. Includes its price per week.
      not:
        bread_order_slicing: Slice thickness and wrapping chosen on a standing bread order.
        bake_subscription_notice: Shows how many weeks ahead a bakery must be told that a recurring arrangement is ending.
        getStandingOrderPauses: Returns the holiday breaks planned on a standing loaf order. Includes who asked for each.
      asks:
        - "How many loaves a day is {standing_order}, and what's it per week?"
        - "quantity and weekly cost on {standing_order}"
      answer: "{standing_order} is for {loaves} loaves a day, at {weekly_cost} a week."
    - takes: [bread]
      gives: [proof_minutes]
      as:
        dough_rise_duration: How long the bakers leave a type of loaf to rise.
        get_proofing_time: Get the minutes of proofing that a bread needs at the bakery.
        doughProofingTime: Minutes that a type of bread needs to rise at the bakery.
      not:
        dough_knead_duration: How long the bakers run the mixer for a type of loaf.
        get_proofing_humidity: Get the moisture level that the bakery's cabinet needs for a bread.
        breadCoolMinutes: Time a bread must spend on the rack after it is baked.
      asks:
        - "How long do we prove the {bread}?"
        - "rise time for {bread}"
      answer: "The {bread} proofs for {proof_minutes} minutes."
    - takes: [standing_order, new_loaves]
      gives: [change_ref]
      writes: true
      as:
        set_daily_loaves: Change how many loaves a standing bread order delivers each day.
        amendBakeSubscription: Revises the morning quantity in a café's recurring bakery arrangement from now on.
        amend_daily_loaves: Revises the quantity of loaves delivered each morning under a standing bread order.
      not:
        credit_stale_loaves: Refund a number of loaves that a standing bread order delivered stale.
        confirmBakeReceived: Acknowledges the quantity that arrived this morning under a café's recurring arrangement.
        bread_order_log_unsold: Records how many loaves from a standing bakery order were left over.
      asks:
        - "Make {standing_order} {new_loaves} loaves a day from now on."
        - "We need to change {standing_order} to {new_loaves} daily."
      answer: "{standing_order} is now {new_loaves} loaves a day, change {change_ref}."
  chains:
    - calls: [find_bread_standing_order, bread_order_summary]
      ask: "How many loaves does café {cafe_account} get daily, and what do they pay a week?"
      answer: "They get {loaves} loaves a day for {weekly_cost} a week."
    - calls: [find_bread_standing_order, set_daily_loaves]
      ask: "This is {cafe_account}. Please make our regular order {new_loaves} loaves a day."
      answer: "I've set {standing_order} to {new_loaves} loaves a day, reference {change_ref}."

coffee_roastery:
  values:
    bag_code: "CB-??####"
    roast_id: "RST#####"
    green_lot: "GL-####"
    cupping_score: 80.25..92.75
    green_kg: 35..1900
    roast_kg: 12..60
    job_no: "RJ-####"
  tools:
    - takes: [bag_code]
      gives: [roast_id]
      as:
        trace_coffee_bag: Trace a retail bag of coffee to the roast it came from.
        roasterRunForPouch: Given the code on a pouch of beans, returns the batch that filled it.
        roast_for_coffee_bag: Given the code on a retail coffee bag, finds the roast batch it came from.
      not:
        get_coffee_bag_grind: Says how finely the coffee in a retail bag was ground.
        stockistForPouch: Given the code on a pouch of beans, returns the shop that received it.
        trace_bag_packer: Finds which roastery worker sealed a coffee bag.
      asks:
        - "Which roast is bag {bag_code} from?"
        - "My coffee says {bag_code} on the back. What batch is that?"
      answer: "Bag {bag_code} came from roast {roast_id}."
    - takes: [roast_id]
      gives: [green_lot, cupping_score]
      as:
        roast_lot_and_score: Get the green coffee lot behind a roast, and the roast's cupping score.
        beanBatchPedigree: Shows which raw beans went into a roaster run. Adds the tasters' grade.
        batch_lot_and_cupping: Returns which green beans went into a coffee roast, plus the tasters' cupping score.
      not:
        roast_curve_and_crack: Get the heat curve of a coffee roast, and when first crack came.
        beanBatchShrinkage: Shows how much weight raw beans lost in a roaster run. Adds the moisture left.
        coffee_gas_and_labour: Returns the fuel used and the staff hours spent on a coffee batch.
      asks:
        - "What green lot went into {roast_id} and how did it cup?"
        - "lot + cupping score for {roast_id}"
      answer: "Roast {roast_id} used lot {green_lot} and scored {cupping_score}."
    - takes: [green_lot]
      gives: [green_kg]
      as:
        green_coffee_remaining: Kilograms of a green coffee lot still in the roastery's store.
        rawBeanInventory: Tells what weight of an unroasted consignment is on hand.
        get_green_lot_stock: Check how many kilos of a lot of raw coffee are left.
      not:
        green_coffee_defects: Faulty beans counted in a sample of a green coffee lot.
        rawBeanImporter: Tells which trader sold the roastery an unroasted consignment.
        get_green_lot_price: Check what was paid per kilo for a lot of raw coffee.
      asks:
        - "How much {green_lot} have we got left?"
        - "kilos remaining, {green_lot}"
      answer: "There are {green_kg} kg of {green_lot} left."
    - takes: [green_lot, roast_kg]
      gives: [job_no]
      writes: true
      as:
        schedule_coffee_roast: Schedule kilograms of a green coffee lot for roasting.
        queueRoasterRun: Adds a weight of raw beans from one consignment to the production plan.
        queue_coffee_roast: Adds kilograms of one green coffee lot to the roasting plan. It takes the next slot.
      not:
        write_off_green_coffee: Discard kilograms of a coffee lot as mouldy or spoiled.
        sellRawBeans: Invoices another roaster for a weight of beans from one consignment.
        plan_decaf_job: Sends some kilos of a coffee lot away for decaffeination. They return unroasted.
      asks:
        - "Put {roast_kg} kg of {green_lot} on the roasting schedule."
        - "we need to roast {roast_kg} kilos from {green_lot}"
      answer: "{roast_kg} kg of {green_lot} is scheduled as job {job_no}."
  chains:
    - calls: [trace_coffee_bag, roast_lot_and_score, green_coffee_remaining]
      ask: "How much is left of the green coffee that went into bag {bag_code}?"
      answer: "That's lot {green_lot}, and {green_kg} kg remain."
    - calls: [roast_lot_and_score, schedule_coffee_roast]
      ask: "Roast another {roast_kg} kg of the same green coffee as {roast_id}."
      answer: "I've scheduled {roast_kg} kg of {green_lot} as job {job_no}."

staff_canteen:
  values:
    badge_no: "EMP#####"
    meal_card: "MC-######"
    counter: [Grill, Wok Station, Salad Bar, Soup Corner, Veggie Counter]
    special: [paneer curry, beef goulash, falafel bowl, leek gratin, miso noodles]
    allergen: [sesame, celery, mustard, peanuts, soya]
    topup_amount: 10..80
    topup_ref: "TU-######"
  tools:
    - takes: [badge_no]
      gives: [meal_card]
      as:
        get_canteen_card: Get the canteen card that belongs to an employee.
        lunch_wallet_for_badge: Maps a staff badge to its prepaid cafeteria account number.
        canteenCardForBadge: Finds the number of an employee's prepaid canteen card from their staff badge.
      not:
        get_canteen_subsidy: Get the share of canteen prices the company covers for an employee.
        lunch_sitting_for_badge: Maps a staff badge to its allotted break in the cafeteria.
        employeeMealPreference: Finds the dietary wishes a staff member has given the canteen.
      asks:
        - "What's the meal card number for {badge_no}?"
        - "badge {badge_no}, which canteen card is mine"
      answer: "Badge {badge_no} has meal card {meal_card}."
    - takes: [counter]
      gives: [special]
      as:
        canteen_daily_special: Today's special at a canteen counter.
        whatsFeaturedForLunch: Names the dish of the day at one cafeteria station.
        featured_canteen_special: Names the special dish that one canteen counter serves today.
      not:
        canteen_daily_footfall: Today's customer count at a canteen counter.
        whosCookingForLunch: Names the chef of the day at one cafeteria station.
        get_counter_closing_time: Returns when a canteen counter stops serving meals today.
      asks:
        - "What's the special at the {counter} today?"
        - "dish of the day, {counter}?"
      answer: "Today's special at the {counter} is {special}."
    - takes: [special]
      gives: [allergen]
      as:
        canteen_dish_allergen: Check which allergen a canteen dish contains.
        cafeteriaAllergyWarning: Names the ingredient in a lunch item that could trigger a reaction.
        dish_allergen_warning: Names the allergen that a canteen lunch item contains. Supplied by the kitchen.
      not:
        canteen_dish_carbon: Check the carbon footprint of a canteen dish.
        cafeteriaChilliWarning: Says how spicy a lunch item is on a scale of five.
        get_declared_salt: Reads the sodium content of a canteen meal. Supplied by the kitchen.
      asks:
        - "What allergen is in the canteen's {special}?"
        - "I have allergies. Anything to watch for in the {special}?"
      answer: "The {special} contains {allergen}."
    - takes: [meal_card, topup_amount]
      gives: [topup_ref]
      writes: true
      as:
        top_up_canteen_card: Add money to a canteen card.
        loadLunchWallet: Credits a prepaid cafeteria account with the chosen sum.
        meal_card_add_funds: Puts more money on an employee's prepaid canteen card.
      not:
        cap_canteen_card: Limit daily spending on a canteen card.
        cashOutLunchWallet: Pays a chosen sum from a cafeteria account back to its owner.
        meal_card_low_funds_alert: Sets the amount below which an employee's canteen card sends a reminder.
      asks:
        - "Put {topup_amount} on {meal_card}."
        - "top up canteen card {meal_card} with {topup_amount} please"
      answer: "I've added {topup_amount} to {meal_card}, reference {topup_ref}."
  chains:
    - calls: [canteen_daily_special, canteen_dish_allergen]
      ask: "Which allergen is in today's special at the {counter}?"
      answer: "Today's special is {special}, which contains {allergen}."
    - calls: [get_canteen_card, top_up_canteen_card]
      ask: "My badge is {badge_no}. Load {topup_amount} onto my lunch card."
      answer: "Card {meal_card} is topped up by {topup_amount}; the reference is {topup_ref}."
