# Model-written domains for the dev split.
donor_relations:
  values:
    donor_id: "DN-######"
    gift_id: "GFT#######"
    gift_amount: 15.00..950.00
    appeal: [Winter Warmth, Clean Wells, Books for All, Safe Harbour, Seeds of Spring]
    total_raised: 12000..480000
    certificate_number: "TAX-######"
  tools:
    - takes: [donor_id]
      gives: [gift_id]
      as:
        get_latest_donation: Get the ID of a donor's latest donation.
        supporter_last_gift: Returns the reference of what a charity supporter most recently gave.
        mostRecentGiftByDonor: Finds the newest gift that a donor made to the charity. Gives its reference.
      not:
        mailing_preferences: Shows whether a donor prefers to be contacted by post, email or phone.
        supporter_gift_count: Returns how many separate donations a donor has ever made.
        fundraiserForDonor: Finds the charity employee who looks after a donor. Gives their name.
      asks: ["What's the reference of the last donation from {donor_id}?", "most recent gift ID for donor {donor_id}"]
      answer: "The latest donation from {donor_id} is {gift_id}."
    - takes: [gift_id]
      gives: [gift_amount, appeal]
      as:
        contribution_sum_and_cause: Shows how much a charitable contribution was and which campaign it supports.
        get_donation_amount_appeal: Get the amount of a donation and the appeal it went to.
        giftValueAndCampaign: Value of a single donation, together with the campaign that received it.
      not:
        contribution_card_and_bank: Shows which card and which bank a charitable donation was paid through.
        get_donation_dedication: Get the person in whose memory a contribution was made, and the message.
        entryClerkAndBatch: Who keyed this donation in? The bookkeeping batch is listed as well.
      asks: ["How much was gift {gift_id} and what was it for?", "Could you check the amount and the appeal on donation {gift_id}?"]
      answer: "Donation {gift_id} was {gift_amount}, given to {appeal}."
    - takes: [appeal]
      gives: [total_raised]
      as:
        get_appeal_total: Get the total that a charity appeal has raised so far.
        campaignIncomeToDate: Adds up all the money donated to a fundraising campaign until now.
        funds_raised_by_campaign: How much money has this charity campaign raised? Covers every donation to date.
      not:
        get_appeal_target: Get the goal that the trustees set for a charity campaign.
        publicityChannels: Lists the newspapers and radio stations that advertise a fundraising appeal.
        countries_helped_by_campaign: Where does this charity appeal send its aid? Lists every country.
      asks: ["How much has {appeal} raised so far?", "Running total for the {appeal} appeal?"]
      answer: "{appeal} has raised {total_raised} so far."
    - takes: [gift_id]
      gives: [certificate_number]
      writes: true
      as:
        issue_donation_tax_receipt: Issue a tax receipt for a donation.
        create_deduction_certificate: Produces the document that lets a giver deduct a charitable gift from taxable income.
        giftTaxCertificate: Generates the tax certificate for a charitable donation.
      not:
        issue_donation_refund: Issue a refund of a charitable gift.
        create_thank_you_card: Produces a greeting card in which the charity's children thank the giver for a donation.
        giftMakeAnonymous: Removes the giver's name from a charitable donation.
      asks: ["I need a tax receipt for donation {gift_id}.", "My accountant is asking for the deduction certificate for {gift_id}, could you issue it?"]
      answer: "Tax receipt {certificate_number} has been issued for {gift_id}."
  chains:
    - calls: [get_latest_donation, contribution_sum_and_cause, get_appeal_total]
      ask: "I'm donor {donor_id}. How much has the appeal I last gave to raised overall?"
      answer: "You last gave to {appeal}, which has raised {total_raised}."
    - calls: [get_latest_donation, issue_donation_tax_receipt]
      ask: "Issue a tax receipt for the most recent gift from {donor_id}."
      answer: "I've issued receipt {certificate_number} for gift {gift_id}."

food_bank:
  values:
    voucher_code: "FV-??####"
    pantry: [Eastgate Hall, Weaver Street, Old Tram Shed, Riverside Chapel, Northfield Hub]
    household_ref: "HH-#####"
    food_item: [tinned tomatoes, dried pasta, porridge oats, long-life milk, red lentils]
    units_in_stock: 14..640
    delivery_ref: "PCL######"
  tools:
    - takes: [voucher_code]
      gives: [pantry]
      as:
        get_voucher_pantry: Get the food bank branch where a voucher can be redeemed.
        referral_pickup_site: Tells a referred client at which centre to collect emergency groceries.
        whereToRedeemVoucher: Names the centre at which a food voucher is exchanged for groceries.
      not:
        get_voucher_validity: Get how many days are left to redeem a food bank voucher.
        referral_crisis_reason: Tells why a client was referred for emergency food.
        whoSignedVoucher: Names the social worker who wrote out a voucher for free groceries.
      asks: ["Where do I take voucher {voucher_code}?", "Which food bank branch is {voucher_code} for?"]
      answer: "Voucher {voucher_code} can be redeemed at {pantry}."
    - takes: [household_ref]
      gives: [voucher_code]
      as:
        client_open_referral: Reports the code of the unused referral that entitles a family to emergency groceries.
        get_household_food_voucher: Look up a household's current food bank voucher.
        activeVoucherCode: Which food voucher can this family use right now? Returns its code.
      not:
        client_cooking_facilities: Reports the kitchen appliances that a household has for preparing donated food.
        get_household_diet: Says whether a food bank visitor eats vegetarian, halal or gluten-free.
        parcelFamilySize: How many people must the groceries feed? Counts a family's adults and children.
      asks: ["What's the current voucher code for household {household_ref}?", "I lost the paper with my food voucher on it. Our reference is {household_ref}."]
      answer: "The current voucher for {household_ref} is {voucher_code}."
    - takes: [pantry, food_item]
      gives: [units_in_stock]
      as:
        count_pantry_stock: Count the units of an item in stock at a food bank branch.
        donatedGroceriesOnHand: How many packs of one donated product a centre has on its shelves.
        foodbank_stock_on_hand: Current quantity of a product held at a food bank centre.
      not:
        count_pantry_handouts: Count the packs of an item that a food bank centre gave out last month.
        donatedGroceriesTopGiver: Which shop gives a branch the most of one donated product.
        storeroom_aisle: Points to the aisle where a pantry puts away a given product.
      asks: ["How many packs of {food_item} are left at {pantry}?", "{pantry} stock check: {food_item}"]
      answer: "{pantry} has {units_in_stock} packs of {food_item}."
    - takes: [voucher_code]
      gives: [delivery_ref]
      writes: true
      as:
        book_parcel_home_delivery: Book home delivery of the food parcel for a voucher.
        dispatch_groceries_to_client: Sends a volunteer to bring emergency groceries to a referred client's door.
        deliverFoodParcel: Arranges for a client's food bank parcel to be driven to their home.
      not:
        book_voucher_debt_advice: Book a debt advice session for the client on a food voucher.
        add_toiletries_for_client: Puts soap and toothpaste in with a referred client's emergency groceries.
        cancelFoodParcel: Calls off a food bank parcel that the voucher holder no longer needs.
      asks: ["I can't get out of the house. Could the parcel for {voucher_code} be brought to me?", "Book a home delivery for voucher {voucher_code}."]
      answer: "Home delivery for {voucher_code} is booked, reference {delivery_ref}."
  chains:
    - calls: [get_voucher_pantry, count_pantry_stock]
      ask: "How many packs of {food_item} are there at the branch that voucher {voucher_code} is for?"
      answer: "{pantry} has {units_in_stock} packs of {food_item}."
    - calls: [client_open_referral, book_parcel_home_delivery]
      ask: "Household {household_ref} has no transport. Have the parcel on their current voucher delivered."
      answer: "The parcel for voucher {voucher_code} will be delivered, reference {delivery_ref}."

volunteer_rota:
  values:
    volunteer_id: "VOL-#####"
    shift_id: "SH-######"
    shift_leader: [Hana Ostrow, Dele Fairbank, Ruth Ansolabe, Milo Ternant, Sunita Greaves]
    hours_given: 12..640
    expense_amount: 10.40..75.00
    expense_ref: "EXP-#####"
    release_ref: "REL####"
  tools:
    - takes: [volunteer_id]
      gives: [shift_id]
      as:
        get_next_volunteer_shift: Get the ID of a volunteer's next shift.
        helper_upcoming_duty: Shows which duty a charity helper is down for soonest.
        rotaNextDuty: Returns the upcoming charity shift that comes first on a volunteer's rota.
      not:
        get_next_of_kin_volunteer: Get the next of kin of a charity volunteer.
        helper_training_badges: Shows which courses a volunteer has passed for charity duty.
        rotaMissedDuties: Returns how many past shifts on the rota a helper failed to attend.
      asks: ["What's my next shift? I'm {volunteer_id}.", "next shift ID for volunteer {volunteer_id}"]
      answer: "The next shift for {volunteer_id} is {shift_id}."
    - takes: [shift_id]
      gives: [shift_leader]
      as:
        duty_supervisor: Names the person whom charity helpers report to during a duty.
        get_volunteer_shift_leader: Find who leads a volunteer shift.
        volunteerShiftBoss: Looks up a volunteer shift. Returns the person in charge of it.
      not:
        duty_dress_code: Names the clothing that charity helpers should wear during a shift.
        open_places_left: Counts the vacancies that a volunteer shift still has.
        meetingPointFinder: Where do volunteers gather before a shift? Gives the street and entrance.
      asks: ["Who's in charge of shift {shift_id}?", "Who do I report to when I turn up for {shift_id}?"]
      answer: "{shift_leader} leads shift {shift_id}."
    - takes: [volunteer_id]
      gives: [hours_given]
      as:
        get_volunteer_hours: Get the total hours that a volunteer has worked.
        timeDonatedOverall: Sums up how long a helper has spent serving the charity since joining.
        volunteer_hours_tally: Tally of all the hours a volunteer has put in for the charity.
      not:
        get_volunteer_availability: Get the weekday hours at which a helper is free to work.
        drivingLicenceClass: Says which vehicles a volunteer is licensed to drive on errands.
        recognition_awards: Lists the pins and certificates presented to a helper in thanks.
      asks: ["How many hours has {volunteer_id} volunteered in all?", "I'd like my total volunteering hours for my CV. ID {volunteer_id}."]
      answer: "{volunteer_id} has volunteered for {hours_given} hours."
    - takes: [volunteer_id, shift_id]
      gives: [release_ref]
      writes: true
      as:
        drop_volunteer_shift: Take a volunteer off a shift that they can no longer do.
        releaseHelperFromDuty: Cancels a charity helper's place on one duty. The spot opens up to others.
        rota_remove_from_shift: Removes a volunteer from the rota for one charity shift.
      not:
        join_volunteer_shift: Put a helper down for a shift that they would like to do.
        checkInHelperForDuty: Notes that a volunteer has arrived for one charity duty. The clock starts then.
        text_shift_reminder: Sends a text message so that a volunteer does not forget to come.
      asks: ["I can't make {shift_id} after all, please take me off. I'm {volunteer_id}.", "Remove {volunteer_id} from shift {shift_id}."]
      answer: "{volunteer_id} is off shift {shift_id}. The reference is {release_ref}."
    - takes: [volunteer_id, expense_amount]
      gives: [expense_ref]
      writes: true
      as:
        claim_volunteer_expenses: File a volunteer's claim for out-of-pocket expenses.
        helper_reimbursement_request: Asks the charity to pay back money that a helper spent while serving.
        reimburseVolunteer: Submits an amount of expenses for the charity to repay to a volunteer.
      not:
        log_volunteer_collection: File the amount that a volunteer gathered in a street collection tin.
        helper_sponsorship_goal: Sets how much money a helper aims to raise for the charity.
        billVolunteerUniform: Charges a volunteer an amount for a replacement charity uniform.
      asks: ["I spent {expense_amount} on bus fares, can I claim it back? Volunteer {volunteer_id}.", "Put in an expense claim of {expense_amount} for {volunteer_id}."]
      answer: "The claim of {expense_amount} for {volunteer_id} is filed as {expense_ref}."
  chains:
    - calls: [get_next_volunteer_shift, duty_supervisor]
      ask: "Who's leading my next shift? My volunteer ID is {volunteer_id}."
      answer: "{shift_leader} leads your next shift, {shift_id}."
    - calls: [get_next_volunteer_shift, drop_volunteer_shift]
      ask: "{volunteer_id} has flu. Take them off their next shift."
      answer: "I've taken {volunteer_id} off {shift_id}, reference {release_ref}."

grant_foundation:
  values:
    charity_number: "CH#######"
    grant_ref: "GR-####-??"
    unpaid_balance: 1500..95000
    programme_officer: [Ingrid Moll, Samir Achterberg, Beatriz Lunn, Owen Tadesse, Yuki Farrow]
    instalment: 500..1400
    payment_ref: "DSB-######"
  tools:
    - takes: [charity_number]
      gives: [grant_ref]
      as:
        nonprofit_active_award: Identifies the funding award that a nonprofit now holds from the foundation.
        get_charity_grant: Get the reference of a charity's current grant.
        currentGrantOfGrantee: Returns which grant from the foundation is active for a charity.
      not:
        nonprofit_board_chair: Identifies the trustee who now chairs a charity funded by the foundation.
        get_charity_mission: Get the mission statement of a grant-seeking nonprofit.
        rejectedBidsOfGrantee: Returns how many of a charity's grant bids the foundation turned down.
      asks: ["Which grant does charity {charity_number} currently hold?", "We're {charity_number} and I've mislaid our grant reference. What is it?"]
      answer: "Charity {charity_number} holds grant {grant_ref}."
    - takes: [grant_ref]
      gives: [unpaid_balance]
      as:
        get_grant_balance: Get how much of a charity's grant is still to be paid out.
        undisbursedAwardFunds: Money the foundation has promised under an award but not yet transferred.
        grant_funds_remaining: Shows what remains to be drawn on a grant. Money already paid is left out.
      not:
        get_grant_duration: Get how many months a charity's award is meant to run.
        awardFundsRestrictions: Things the foundation forbids a charity to buy with the money from a grant.
        progress_reports_due: Lists the write-ups a grant recipient must hand in. Filed ones are skipped.
      asks: ["How much is left to pay on {grant_ref}?", "remaining balance, grant {grant_ref}"]
      answer: "Grant {grant_ref} has {unpaid_balance} still to be paid."
    - takes: [grant_ref]
      gives: [programme_officer]
      as:
        get_grant_officer: Get the programme officer who handles a charitable grant.
        award_case_manager: Names the foundation employee responsible for overseeing a funding award.
        whoManagesGrant: Tells which officer at the foundation is responsible for a grant.
      not:
        get_grant_programme_theme: Get the programme theme under which a charitable award was made.
        award_panel_score: Gives the score that the foundation's panel gave a grant at selection.
        whoBenefitsFromGrant: Tells which community a grant from the foundation is meant to help.
      asks: ["Who at the foundation looks after {grant_ref}?", "Programme officer for {grant_ref}?"]
      answer: "{programme_officer} handles grant {grant_ref}."
    - takes: [grant_ref, instalment]
      gives: [payment_ref]
      writes: true
      as:
        pay_grant_instalment: Pay an instalment of a grant to the charity.
        disburse_award_tranche: Transfers part of the awarded funds into a nonprofit's bank account.
        releaseGrantFunds: Releases an amount of grant funds to the nonprofit. Returns the payment reference.
      not:
        clawback_demand: Requires the recipient of a grant to return a sum that it misspent.
        cut_award_budget: Lowers the total funds promised to a charity by the stated sum.
        logProjectSpending: Notes a purchase that a nonprofit made with its grant. Auditors see the entry.
      asks: ["Pay out {instalment} on grant {grant_ref}.", "The report for {grant_ref} is approved, so please release the next {instalment}."]
      answer: "I've paid {instalment} on {grant_ref}. The payment reference is {payment_ref}."
  chains:
    - calls: [nonprofit_active_award, get_grant_officer]
      ask: "Our charity number is {charity_number}. Who's the officer for our grant?"
      answer: "{programme_officer} is the officer for your grant, {grant_ref}."
    - calls: [nonprofit_active_award, pay_grant_instalment]
      ask: "Send charity {charity_number} an instalment of {instalment} from its current grant."
      answer: "{instalment} has been paid from {grant_ref}, reference {payment_ref}."
