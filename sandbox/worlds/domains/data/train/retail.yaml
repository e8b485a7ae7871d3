# Model-written domains for the train split.
webshop_orders:
  values:
    order_no: "WO-######"
    item_code: "??#####"
    shopper_id: "SH######"
    order_total: 12.40..890.00
    units_left: 11..940
    coupon: "SAVE-??##"
    adjustment_id: "ADJ#####"
  tools:
    - takes: [shopper_id]
      gives: [order_no, order_total]
      as:
        latest_web_order: Get a customer's latest web shop order and its total.
        newest_online_purchase: Tells which checkout a buyer completed last, and for how much.
        getLatestShopOrder: Finds a buyer's latest online order. Includes the total charged.
      not:
        first_web_order: Get the earliest order a customer ever placed in the web shop.
        abandoned_online_basket: Tells what a buyer left unbought in the cart.
        getShopNewsletterPrefs: Finds which mailings an online customer agreed to. Includes their frequency.
      asks: ["What was my last order and how much was it? Account {shopper_id}.", "most recent order + total for {shopper_id}"]
      answer: "Your latest order is {order_no}, which came to {order_total}."
    - takes: [order_no]
      gives: [item_code]
      as:
        purchased_article_lookup: Identifies the article bought in an online purchase.
        get_order_sku: Return the SKU of the product on a web shop order.
        whichProductOrdered: Find out which product a shopper ordered online, by its SKU.
      not:
        purchase_referrer_lookup: Identifies the advert that led to an online purchase.
        get_order_gift_note: Return the gift message a shopper typed for the recipient.
        whoPackedOrder: Find out which employee boxed up a web shop order.
      asks: ["I can't remember what I bought in {order_no}. Can you check?", "Which item is on order {order_no}?"]
      answer: "Order {order_no} is for item {item_code}."
    - takes: [item_code]
      gives: [units_left]
      as:
        webshop_stock_level: Number of units of a product that the web shop has in stock.
        countAvailablePieces: Counts how many pieces of an article remain for sale online.
        webshop_units_in_stock: Check how many units of a web shop product are still available.
      not:
        monthly_units_sold: Number of units of an article that customers bought last month.
        countProductReviews: Counts how many shoppers have rated a product online.
        piece_limit_per_buyer: Check the largest quantity of a web shop item allowed in one basket.
      asks: ["How many {item_code} do you have left?", "stock check for {item_code} pls"]
      answer: "There are {units_left} units of {item_code} in stock."
    - takes: [order_no, coupon]
      gives: [adjustment_id]
      writes: true
      as:
        apply_order_coupon: Apply a coupon code to an existing web shop order.
        redeem_promo_on_purchase: Uses a promotional voucher to lower the price of something bought online.
        order_apply_discount: Add a discount code to an online order. The price drops accordingly.
      not:
        remove_order_coupon: Take a coupon code off an existing web shop order.
        print_promo_for_parcel: Encloses a promotional voucher with an online purchase, for the next visit.
        orders_flag_voucher_abuse: Report a buyer for misusing a discount. The fraud team will review it.
      asks: ["I forgot to enter {coupon} at checkout, can you put it on {order_no}?", "Use code {coupon} on order {order_no}."]
      answer: "Code {coupon} now applies to {order_no}; the adjustment is {adjustment_id}."
  chains:
    - calls: [purchased_article_lookup, webshop_stock_level]
      ask: "I'd like more of what I got in order {order_no}. How many are in stock?"
      answer: "That was item {item_code}, and {units_left} are in stock."
    - calls: [latest_web_order, apply_order_coupon]
      ask: "Put code {coupon} on the last thing I ordered. My account is {shopper_id}."
      answer: "{coupon} is applied to order {order_no}, adjustment {adjustment_id}."

supermarket_shelves:
  values:
    barcode: "50########"
    shelf_price: 1.15..24.90
    supplier_code: "SUP-####"
    lead_days: 10..45
    cases: 2..60
    requisition: "RQ-#####"
  tools:
    - takes: [barcode]
      gives: [shelf_price]
      as:
        grocery_price_check: Look up the shelf price of a grocery item by barcode.
        scanForCost: Says what shoppers pay at the supermarket till for a scanned product.
        grocery_item_price: Current selling price of a supermarket item, given its barcode.
      not:
        grocery_allergen_check: Look up the allergens in a grocery item by barcode.
        scanForCalories: Says how much energy one serving of a scanned food contains.
        supermarket_buying_cost: Wholesale price that the supermarket itself pays for a product.
      asks: ["What are we selling {barcode} for?", "price check on {barcode}"]
      answer: "Item {barcode} sells for {shelf_price}."
    - takes: [barcode]
      gives: [supplier_code]
      as:
        who_delivers_product: Names the wholesaler from which the supermarket sources a product.
        get_grocery_supplier: Get the supplier of a grocery item. Needs the barcode.
        productVendorLookup: Returns the vendor that supplies a supermarket product.
      not:
        who_manages_product: Names the category manager responsible for a supermarket product.
        get_food_origin: Get the country where a food was grown. Needs the barcode.
        substituteItemLookup: Returns the grocery item offered when another is sold out.
      asks: ["Who do we buy {barcode} from?", "I need the supplier behind barcode {barcode}."]
      answer: "Item {barcode} comes from supplier {supplier_code}."
    - takes: [supplier_code]
      gives: [lead_days]
      as:
        supplier_lead_time: Days a grocery supplier needs between order and delivery.
        wholesaler_turnaround: How long the supermarket waits for goods after asking a wholesaler.
        getSupplierLeadDays: Get how many days a supermarket vendor takes to deliver an order.
      not:
        supplier_payment_terms: Days the supermarket has to settle an invoice from a supplier.
        wholesaler_minimum_spend: The smallest order that a grocery wholesaler will accept.
        getVendorTenure: Get how long a food vendor has been trading with the store.
      asks: ["How long does {supplier_code} take to deliver?", "Lead time for {supplier_code}?"]
      answer: "Supplier {supplier_code} delivers in {lead_days} days."
    - takes: [supplier_code, barcode, cases]
      gives: [requisition]
      writes: true
      as:
        reorder_grocery_cases: Order more cases of a grocery item from a supplier.
        replenish_from_wholesaler: Asks a wholesaler to send the supermarket fresh stock of a product.
        placeRestockOrder: Place an order with a supplier to restock a supermarket item.
      not:
        return_grocery_cases: Send unsold cases of a grocery item back to a supplier.
        claim_from_wholesaler: Asks a wholesaler to credit the supermarket for spoiled boxes.
        bookGoodsReceived: Record that a vendor's delivery of a product has reached the store.
      asks: ["Get {cases} more cases of {barcode} in from {supplier_code}.", "We're nearly out of {barcode}. Order {cases} cases, supplier is {supplier_code}"]
      answer: "I ordered {cases} cases of {barcode} from {supplier_code} under requisition {requisition}."
  chains:
    - calls: [who_delivers_product, supplier_lead_time]
      ask: "If I order {barcode} today, how many days will its supplier need?"
      answer: "Its supplier, {supplier_code}, needs {lead_days} days."
    - calls: [who_delivers_product, reorder_grocery_cases]
      ask: "Order {cases} cases of {barcode} from whoever supplies it."
      answer: "The order is with {supplier_code}, requisition {requisition}."

shopper_loyalty:
  values:
    receipt_no: "RC########"
    member_no: "LM-######"
    points: 120..48000
    tier: [Bronze Circle, Silver Circle, Gold Circle, Emerald Circle, Founders Circle]
    bonus: 50..900
    credit_ref: "BN-#####"
  tools:
    - takes: [receipt_no]
      gives: [member_no]
      as:
        loyalty_member_on_receipt: Find the loyalty member whose card was scanned on a receipt.
        identify_rewards_shopper: Tells which rewards account a store transaction belongs to.
        receiptToLoyaltyMember: Resolve a store receipt to the loyalty account of its shopper.
      not:
        printed_loyalty_offers: Find the loyalty offers that were printed under a receipt.
        identify_serving_cashier: Tells which employee rang up a store transaction.
        slipToBranch: Resolve a shopper's till slip to the outlet that issued it.
      asks: ["Whose loyalty card was used on receipt {receipt_no}?", "member for {receipt_no}"]
      answer: "Receipt {receipt_no} belongs to member {member_no}."
    - takes: [member_no]
      gives: [points]
      as:
        rewards_available: Shows how much a shopper has saved up in the store's rewards scheme.
        getLoyaltyPoints: Get the current points balance of a loyalty card.
        loyalty_balance: Points a store member can spend now. Pass the card number.
      not:
        rewards_forfeited: Shows how many points a shopper lost through expiry last year.
        cardEarnRate: Get the rate at which a loyalty card collects on groceries.
        member_visit_count: Times a rewards customer came to the store. Pass the card number.
      asks: ["How many points have I got? Card {member_no}.", "points balance {member_no}"]
      answer: "Card {member_no} holds {points} points."
    - takes: [member_no]
      gives: [tier]
      as:
        get_loyalty_tier: Return the tier that a store loyalty member has reached.
        shopper_status_level: Which rank a customer holds in the shop's rewards club.
        loyaltyTierLookup: Looks up a member's present level in the store rewards programme.
      not:
        get_club_join_year: Return the year in which a store loyalty member signed up.
        shopper_top_category: Which kind of goods a rewards customer buys most.
        memberReferrerLookup: Looks up who invited a member into the shop's club.
      asks: ["What level is member {member_no} on?", "Could you tell me my tier? My number's {member_no}"]
      answer: "Member {member_no} is in the {tier}."
    - takes: [member_no, bonus]
      gives: [credit_ref]
      writes: true
      as:
        grant_bonus_points: Add bonus points to a store loyalty account.
        topUpShopperRewards: Credits a customer's rewards card with a goodwill extra.
        loyalty_credit_points: Credit extra points to a shopper's loyalty card.
      not:
        deduct_bonus_points: Take wrongly awarded points off a store loyalty account.
        freezeRewards: Freezes part of a customer's rewards during a dispute.
        loyalty_buy_voucher: Exchange points on a card for a shopping voucher.
      asks: ["Give {member_no} {bonus} points as an apology.", "add {bonus} pts to card {member_no}"]
      answer: "I added {bonus} points to {member_no}, reference {credit_ref}."
  chains:
    - calls: [loyalty_member_on_receipt, rewards_available]
      ask: "I only have my receipt, {receipt_no}. What's my points balance?"
      answer: "Your card {member_no} has {points} points."
    - calls: [loyalty_member_on_receipt, grant_bonus_points]
      ask: "The customer on receipt {receipt_no} had a long wait, so award them {bonus} points."
      answer: "Member {member_no} received {bonus} points under {credit_ref}."

marketplace_sellers:
  values:
    listing_id: "LST#######"
    seller_id: "SL-?####"
    seller_score: 2.10..4.99
    view_count: 40..52000
    new_price: 5.00..480.00
    revision_id: "REV-#####"
    report_id: "AB######"
  tools:
    - takes: [listing_id]
      gives: [seller_id]
      as:
        get_listing_seller: Get the seller behind a marketplace listing.
        offer_merchant: Reveals which third-party trader put an offer up for sale.
        marketplaceWhoSells: Given a marketplace listing, tells which merchant is selling it.
      not:
        get_listing_category: Get the category that a marketplace listing is filed under.
        offer_last_buyer: Reveals which customer most recently took up a trader's offer.
        approvingModerator: Given an advertised item, tells which moderator passed it.
      asks: ["Who's selling {listing_id}?", "Find me the merchant for listing {listing_id}."]
      answer: "Listing {listing_id} is sold by {seller_id}."
    - takes: [seller_id]
      gives: [seller_score]
      as:
        merchant_reputation: How well buyers have scored a third-party trader on average.
        get_seller_rating: Fetch the star rating of a marketplace seller.
        sellerStarRating: Average rating that buyers gave a marketplace merchant. Five is best.
      not:
        merchant_reply_speed: How fast a marketplace trader answers buyers on average.
        get_commission_rate: Fetch the percentage the marketplace keeps from a seller.
        vendorFollowerCount: Shoppers who subscribe to a third-party merchant's storefront. Updated nightly.
      asks: ["Is {seller_id} any good? What's their rating?", "stars for seller {seller_id}"]
      answer: "Seller {seller_id} is rated {seller_score} out of five."
    - takes: [listing_id]
      gives: [view_count]
      as:
        listing_view_count: Count the times a marketplace listing has been viewed.
        offerTraffic: Reports how many visits a trader's product page received.
        listing_page_views: Total page views of one listing on the marketplace.
      not:
        listing_photo_count: Count the pictures attached to a marketplace listing.
        offerWishlistSaves: Reports how many shoppers bookmarked a trader's product.
        marketplace_search_rank: Position of one product page in the search results.
      asks: ["How many people have looked at my listing {listing_id}?", "views on {listing_id}?"]
      answer: "Listing {listing_id} has had {view_count} views."
    - takes: [listing_id, new_price]
      gives: [revision_id]
      writes: true
      as:
        reprice_offer: Changes what a trader asks for an advertised product.
        update_listing_price: Set a new selling price on a marketplace listing.
        setAskingPrice: Update the asking price of a product on the marketplace.
      not:
        promote_offer: Spends a given budget on advertising a trader's product.
        update_listing_postage: Set a new shipping charge on a marketplace listing.
        sendPriceProposal: Propose a sum, as a buyer, to the owner of a marketplace item.
      asks: ["Make {listing_id} cost {new_price} from now on.", "change price of my listing {listing_id} to {new_price}"]
      answer: "Listing {listing_id} is now priced at {new_price} (revision {revision_id})."
    - takes: [seller_id]
      gives: [report_id]
      writes: true
      as:
        report_marketplace_seller: Report a marketplace seller to the moderators for misconduct.
        flagTraderAbuse: Files a complaint about a third-party merchant. Trust staff investigate it.
        seller_report_create: Send the marketplace moderators a complaint about a seller.
      not:
        follow_marketplace_seller: Subscribe to new items from a marketplace seller.
        clearTraderStrikes: Wipes past complaints from a merchant's record. Only moderators may do so.
        seller_payout_create: Send a third-party vendor the earnings held by the marketplace.
      asks: ["{seller_id} is selling fakes, I want to report them.", "Please lodge a complaint against seller {seller_id}."]
      answer: "I've reported {seller_id}. The case is {report_id}."
  chains:
    - calls: [get_listing_seller, merchant_reputation]
      ask: "Before I buy {listing_id}, how is the seller rated?"
      answer: "The seller, {seller_id}, has a rating of {seller_score}."
    - calls: [get_listing_seller, report_marketplace_seller]
      ask: "Listing {listing_id} is a scam. Report whoever is behind it."
      answer: "Seller {seller_id} has been reported as case {report_id}."

product_returns:
  values:
    rma: "RMA-#####"
    return_reason: [wrong size, arrived damaged, missing parts, changed mind, duplicate gift]
    refund_id: "RF??####"
    refund_amount: 8.50..620.00
    payout_method: [store credit, original card, bank transfer, gift voucher, paper cheque]
    change_ref: "CH-######"
  tools:
    - takes: [rma]
      gives: [return_reason]
      as:
        get_return_reason: Get the reason a customer gave for returning a product.
        whySentBack: Explains why the shopper did not keep the merchandise.
        rma_stated_cause: The cause stated by the customer on a product return.
      not:
        get_return_deadline: Get the last day on which a customer may post a product back.
        receivingDepot: Names the depot that receives the unwanted merchandise.
        rma_resale_grade: The resale grade inspectors gave a shopper's returned goods.
      asks: ["Why was {rma} sent back?", "reason on return {rma}"]
      answer: "The reason given for {rma} is: {return_reason}."
    - takes: [rma]
      gives: [refund_id]
      as:
        reimbursement_for_rma: Locates the reimbursement raised for merchandise that a shopper sent back.
        find_return_refund: Find the refund record linked to a product return.
        returnRefundRef: Gives the reference of the refund raised for a return.
      not:
        substitute_shipment: Locates the substitute shipment raised for merchandise that came back.
        find_return_label: Find the prepaid postage label of a product return.
        returnsOriginalSale: Gives the reference of the sale in which a shopper bought the goods.
      asks: ["What's the refund number for my return {rma}?", "Which refund goes with {rma}?"]
      answer: "Return {rma} is linked to refund {refund_id}."
    - takes: [refund_id]
      gives: [refund_amount]
      as:
        shop_refund_amount: Amount of money that a shop refund pays out.
        money_back_value: Tells how much a customer gets reimbursed for unwanted goods.
        getRefundSum: Get the sum a shop pays the customer in a refund.
      not:
        shop_refund_approver: Name of the supervisor who signed off a shop refund.
        reimbursement_wait: Tells how long a customer must wait to be reimbursed.
        getRefundCurrency: Get the currency in which unwanted goods are repaid.
      asks: ["How much am I getting back on {refund_id}?", "value of refund {refund_id}"]
      answer: "Refund {refund_id} is for {refund_amount}."
    - takes: [refund_id, payout_method]
      gives: [change_ref]
      writes: true
      as:
        set_refund_method: Choose how a shop refund is paid to the customer.
        redirectReimbursement: Switches the way a buyer receives money back. Works until payout.
        refund_method_update: Change the payout method of a pending shop refund.
      not:
        block_refund_method: Bar one method from being used for a shop refund.
        chargeRestockingFee: Bills a buyer the handling fee on returned goods. Works until payout.
        refund_survey_send: Ask the customer to rate the way a reimbursement was made.
      asks: ["I'd rather have {refund_id} paid by {payout_method}.", "Switch refund {refund_id} to {payout_method}, thanks"]
      answer: "Refund {refund_id} will be paid by {payout_method}. The change is logged as {change_ref}."
  chains:
    - calls: [reimbursement_for_rma, shop_refund_amount]
      ask: "How much money will I see for return {rma}?"
      answer: "You'll get {refund_amount} under refund {refund_id}."
    - calls: [reimbursement_for_rma, set_refund_method]
      ask: "For the thing I sent back under {rma}, pay me by {payout_method} instead."
      answer: "Done: refund {refund_id} goes out by {payout_method}, change {change_ref}."

store_tills:
  values:
    till_id: "TILL-###"
    cashier_id: "CS####"
    drawer_cash: 85.00..2400.00
    items_per_minute: 12..44
    drop_amount: 100..900
    drop_slip: "SD-#####"
  tools:
    - takes: [till_id]
      gives: [cashier_id]
      as:
        till_current_cashier: Show which cashier is signed in at a shop till.
        registerOperator: Identifies the clerk now working a point-of-sale terminal.
        pos_who_is_signed_in: Returns the clerk signed in on a store till right now.
      not:
        till_next_cashier: Show which cashier takes over a shop till tomorrow.
        registerInstaller: Identifies the technician who set up a point-of-sale terminal.
        pos_queue_length: Returns how many customers wait at a store checkout right now.
      asks: ["Who's on {till_id} at the moment?", "cashier logged into {till_id}"]
      answer: "Cashier {cashier_id} is working {till_id}."
    - takes: [till_id]
      gives: [drawer_cash]
      as:
        register_money_on_hand: Adds up the notes and coins inside a checkout register.
        get_till_cash: Get the cash currently in a shop till's drawer.
        tillCashTotal: Total cash held in a store register's drawer. Includes coins.
      not:
        register_card_takings: Adds up the contactless payments made at a checkout today.
        get_till_cash_ceiling: Get the most that policy allows in a shop till's drawer.
        receiptRollLeft: Paper remaining inside a store register's printer. Given in metres.
      asks: ["How much cash is sitting in {till_id}?", "Drawer total for {till_id}, please."]
      answer: "{till_id} holds {drawer_cash} in cash."
    - takes: [cashier_id]
      gives: [items_per_minute]
      as:
        cashier_scan_rate: Items a shop cashier scans per minute.
        clerkCheckoutPace: Measures how quickly a store employee rings up goods.
        get_scanning_speed: Get how many items a checkout cashier rings up each minute.
      not:
        cashier_void_rate: Share of scanned items that a shop cashier cancels.
        clerkBreakMinutes: Measures how long a store employee was away from the checkout.
        get_upsell_tally: Get how many memberships a till operator sold this week.
      asks: ["How fast does {cashier_id} scan?", "items per minute for {cashier_id}"]
      answer: "{cashier_id} scans {items_per_minute} items a minute."
    - takes: [cashier_id, drop_amount]
      gives: [drop_slip]
      writes: true
      as:
        record_safe_drop: Record cash that a cashier moved from a shop till to the safe.
        skim_register: Logs surplus banknotes a clerk took from the checkout to the strongroom.
        tillSafeDrop: Book a cashier's transfer of cash out of a store register into the safe.
      not:
        record_float_topup: Record change that a cashier brought from the safe to a shop till.
        writeoff_register_gap: Logs banknotes that went missing on a clerk's checkout shift as a loss.
        tillSalesTarget: Set the takings that a store employee should reach each day.
      asks: ["Cashier {cashier_id} here, I took {drop_amount} to the safe. Log it.", "safe drop {drop_amount} by {cashier_id}"]
      answer: "The drop of {drop_amount} by {cashier_id} is on slip {drop_slip}."
  chains:
    - calls: [till_current_cashier, cashier_scan_rate]
      ask: "The queue at {till_id} is crawling. What's the scan speed of the person on it?"
      answer: "{cashier_id} is on that till and scans {items_per_minute} items a minute."
    - calls: [till_current_cashier, record_safe_drop]
      ask: "Whoever is on {till_id} just took {drop_amount} to the safe. Log it under their name."
      answer: "The drop is recorded for {cashier_id} on slip {drop_slip}."

online_auctions:
  values:
    lot_no: "LOT-#####"
    top_bid: 15.00..3900.00
    bidder_id: "BDR####?"
    lots_won: 10..340
    lot_title: [walnut writing desk, brass carriage clock, silver tea set, tin toy robot, oak rocking horse]
    bid_amount: 4000..9000
    bid_ref: "BID######"
    withdrawal_ref: "WD-#####"
  tools:
    - takes: [lot_title]
      gives: [lot_no]
      as:
        search_auction_lot: Find the number of an auction lot by its title.
        catalogueEntryFor: Says under which reference a named piece goes under the hammer.
        auction_lot_by_title: Look up which lot number a titled item has in the auction.
      not:
        search_past_results: Find what items with a similar title fetched at earlier auctions.
        conditionReportFor: Says what wear and damage a named piece in the saleroom has.
        auction_viewing_hours: Look up when an item can be inspected in person.
      asks: ["Which lot is the {lot_title}?", "lot number for {lot_title}"]
      answer: "The {lot_title} is {lot_no}."
    - takes: [lot_no]
      gives: [top_bid, bidder_id]
      as:
        get_highest_bid: Get the highest bid on an auction lot and who placed it.
        leading_offer: Shows the front-runner for an item under the hammer, with their sum.
        auctionTopBidder: Returns the leading bidder on a lot. Includes the sum bid.
      not:
        get_opening_bid: Get the price at which bidding on an auction lot started.
        expert_estimate: Shows what the valuer expects an item under the hammer to fetch.
        minimumRaise: Returns the smallest raise allowed on a lot. Depends on its class.
      asks: ["Who's winning {lot_no}, and at what price?", "top bid and bidder on {lot_no}"]
      answer: "{bidder_id} leads on {lot_no} with {top_bid}."
    - takes: [bidder_id]
      gives: [lots_won]
      as:
        participant_victories: How many sales a participant has ended as the successful buyer.
        count_auctions_won: Count the auction lots that a bidder has won.
        bidderAuctionsWon: Tally of how many online auctions a bidder has won so far.
      not:
        participant_retractions: How many offers a participant has withdrawn from online sales.
        count_lots_watched: Count the auction lots that a bidder is keeping an eye on.
        buyerCreditCeiling: Largest sum that an auction buyer is cleared to spend.
      asks: ["How many auctions has {bidder_id} won?", "wins so far for {bidder_id}"]
      answer: "{bidder_id} has won {lots_won} lots."
    - takes: [lot_no, bid_amount]
      gives: [bid_ref]
      writes: true
      as:
        place_auction_bid: Place a bid of a given amount on an auction lot.
        submitHammerOffer: Enters your offer to buy an item in a live sale.
        auction_bid_create: Submit a new offer on a lot in an online auction.
      not:
        retract_auction_bid: Withdraw an earlier bid of a given amount from an auction lot.
        submitReservePrice: Enters the least you will accept for your item in a live sale.
        lot_alert_create: Get notified when an online auction passes some price.
      asks: ["Bid {bid_amount} on {lot_no} for me.", "I'll go to {bid_amount} for {lot_no}, put it in"]
      answer: "Your bid of {bid_amount} on {lot_no} is in as {bid_ref}."
    - takes: [lot_no]
      gives: [withdrawal_ref]
      writes: true
      as:
        withdraw_auction_lot: Withdraw a lot from an auction before it closes.
        pullFromSaleroom: Takes a piece off the block. Nobody can buy it afterwards.
        auction_lot_remove: Remove a lot from the auction so that it is not sold.
      not:
        relist_unsold_lot: Enter a lot in the next auction after it failed to sell.
        featureInSaleroom: Puts a piece on the catalogue's cover. More people will see it.
        bidding_time_extend: Keep an auction item open for one more day.
      asks: ["The owner changed her mind, pull {lot_no} from the auction.", "withdraw {lot_no}"]
      answer: "{lot_no} has been withdrawn under {withdrawal_ref}."
  chains:
    - calls: [get_highest_bid, participant_victories]
      ask: "How many auctions has the current leader on {lot_no} won before?"
      answer: "The leader, {bidder_id}, has won {lots_won} lots."
    - calls: [search_auction_lot, place_auction_bid]
      ask: "Put in {bid_amount} for the {lot_title}."
      answer: "I bid {bid_amount} on {lot_no}; your reference is {bid_ref}."
