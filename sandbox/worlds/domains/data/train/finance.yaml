# Model-written domains for the train split.
current_accounts:
  values:
    customer_no: "CU#######"
    account_no: "##-######"
    balance: 35.00..18400.00
    overdraft_limit: 150..5000
    payee_account: "7#-######"
    transfer_sum: 10.00..950.00
    transfer_ref: "TRF-??####"
  tools:
    - takes: [customer_no]
      gives: [account_no]
      as:
        find_current_account: Find the current account number of a bank customer.
        clientCheckingLookup: Tells which everyday checking product a depositor holds, by its identifier.
        bank_account_for_client: Returns the number of a bank client's checking account.
      not:
        find_bank_adviser: Find the adviser who looks after a bank customer.
        clientIdentityProof: Tells which document a depositor showed when joining the bank.
        bank_letters_for_client: Returns the notices recently mailed to a checking customer.
      asks: ["What's my account number? I'm customer {customer_no}.", "current account of {customer_no}"]
      answer: "Customer {customer_no} has current account {account_no}."
    - takes: [account_no]
      gives: [balance]
      as:
        funds_on_deposit: Shows how much money a depositor has in checking right now.
        get_bank_balance: Get the balance of a current account at the bank.
        bankBalanceNow: Money in a bank checking account. Reflects all cleared payments.
      not:
        fees_on_deposit: Shows how much a depositor pays each month for checking.
        get_statement_day: Get the day on which a current account's statement is issued.
        minimumBalanceRule: Least money the bank requires to waive charges. Varies by account.
      asks: ["How much is in {account_no}?", "Hi, could I have the balance of account {account_no}?"]
      answer: "Account {account_no} has a balance of {balance}."
    - takes: [account_no]
      gives: [overdraft_limit]
      as:
        get_overdraft_limit: Return the arranged overdraft limit of a bank account.
        belowZeroAllowance: How far into the red a checking customer may go.
        agreed_overdraft_limit: The most a bank customer may overdraw an account by.
      not:
        get_overdraft_interest: Return the interest rate charged on an overdrawn bank account.
        daysInTheRed: How long a checking customer has been in the red.
        account_atm_limit: The most a depositor may take from cash machines daily.
      asks: ["How far can I go overdrawn on {account_no}?", "overdraft limit {account_no}"]
      answer: "The overdraft limit on {account_no} is {overdraft_limit}."
    - takes: [account_no, payee_account, transfer_sum]
      gives: [transfer_ref]
      writes: true
      as:
        make_bank_transfer: Transfer money once from a bank account to a payee.
        wireFunds: Sends a sum out of checking to a beneficiary straight away.
        bank_send_payment: Send a single payment from one account to another. It leaves immediately.
      not:
        request_bank_transfer: Ask another account holder to pay money in to you.
        capBeneficiary: Sets the largest sum that checking may ever send a beneficiary.
        bank_recall_payment: Try to get back a payment made in error. The payee must agree.
      asks: ["Send {transfer_sum} from {account_no} to {payee_account}.", "pay {payee_account} {transfer_sum} out of {account_no} now"]
      answer: "I sent {transfer_sum} to {payee_account}. The reference is {transfer_ref}."
  chains:
    - calls: [find_current_account, funds_on_deposit]
      ask: "Customer number {customer_no} here. How much have I got in my current account?"
      answer: "Your account {account_no} holds {balance}."
    - calls: [find_current_account, make_bank_transfer]
      ask: "Move {transfer_sum} to {payee_account} from the current account of customer {customer_no}."
      answer: "{transfer_sum} left account {account_no} under reference {transfer_ref}."

credit_cards:
  values:
    charge_id: "CHG########"
    card_id: "CC-?#####"
    merchant_name: [Harlow Grocers, Pixel Parade, Tindle Fuel, Orchid Noodle Bar, Brask Hardware]
    minimum_due: 15.00..310.00
    freeze_ref: "FZ-#####"
    dispute_no: "DSP######"
  tools:
    - takes: [charge_id]
      gives: [card_id]
      as:
        card_used_for_charge: Find which credit card a charge was made on.
        transactionPlastic: Identifies the piece of plastic that paid for a purchase.
        get_charge_card: Get the credit card used in a purchase.
      not:
        cashback_earned: Find how much cashback a credit card charge earned.
        transactionTerminal: Identifies the reader on which a purchase was tapped.
        get_authorisation_code: Get the approval code of a card transaction.
      asks: ["Which of my cards was {charge_id} on?", "card behind charge {charge_id}"]
      answer: "Charge {charge_id} was made on card {card_id}."
    - takes: [charge_id]
      gives: [merchant_name]
      as:
        who_billed_me: Names the business behind a line on a cardholder's statement.
        get_charge_merchant: Look up the merchant of a credit card charge.
        cardChargeMerchant: Returns the business that received a card charge. Uses its trading name.
      not:
        when_billed_me: Gives the day a line appeared on a cardholder's statement.
        get_fx_surcharge: Look up the foreign currency fee on a credit card charge.
        cardInstalmentOffer: Returns ways to spread a purchase over months. Interest may apply.
      asks: ["I don't recognise {charge_id}. What shop is that?", "Who took the money in {charge_id}?"]
      answer: "Charge {charge_id} came from {merchant_name}."
    - takes: [card_id]
      gives: [minimum_due]
      as:
        card_minimum_payment: Minimum payment due on a credit card this month.
        smallestRepayment: The least a cardholder must hand over to avoid arrears.
        get_min_amount_due: Get the least that must be paid on this month's credit card bill.
      not:
        card_last_payment: Most recent payment received on a credit card.
        smallestCashAdvance: The least a cardholder can draw from a machine.
        get_late_penalty: Get the fine that is added when a credit card bill is missed.
      asks: ["What's the least I can pay on {card_id} this month?", "min payment {card_id}"]
      answer: "The minimum due on {card_id} is {minimum_due}."
    - takes: [card_id]
      gives: [freeze_ref]
      writes: true
      as:
        freeze_credit_card: Freeze a credit card so that it cannot be used.
        suspend_spending: Temporarily stops all purchases on a cardholder's plastic.
        lockCreditCard: Lock a credit card for now. All purchases will be declined.
      not:
        unfreeze_credit_card: Make a locked credit card usable once more.
        suspend_paper_bills: Temporarily stops posting printed statements to a cardholder.
        resetCardPin: Issue a new secret number for a credit card. Purchases continue meanwhile.
      asks: ["I can't find card {card_id}, freeze it!", "Please put a temporary block on {card_id}."]
      answer: "Card {card_id} is frozen. Your reference is {freeze_ref}."
    - takes: [charge_id]
      gives: [dispute_no]
      writes: true
      as:
        contestTransaction: Starts a chargeback for a purchase the cardholder rejects.
        dispute_card_charge: Open a dispute about a credit card charge.
        card_chargeback_open: Dispute a credit card purchase and claim the money back.
      not:
        confirmTransaction: Tells the fraud desk that the cardholder recognises a purchase.
        hide_card_charge: Hide a credit card charge from the spending overview.
        chargeback_withdraw: Drop an open chargeback and accept the debit.
      asks: ["I never made {charge_id} and want to dispute it.", "start a chargeback on {charge_id}"]
      answer: "I've opened dispute {dispute_no} for charge {charge_id}."
  chains:
    - calls: [card_used_for_charge, freeze_credit_card]
      ask: "{charge_id} wasn't me. Freeze whichever card it was on."
      answer: "It was on {card_id}, which is now frozen ({freeze_ref})."
    - calls: [card_used_for_charge, card_minimum_payment]
      ask: "What's the minimum I owe this month on the card I used for {charge_id}?"
      answer: "Card {card_id} has a minimum payment of {minimum_due}."

income_tax:
  values:
    taxpayer_id: "TP#########"
    filing_id: "FIL-######"
    tax_owed: 120.00..14800.00
    taxable_income: 14000..168000
    instalments: 3..24
    plan_ref: "PLN-?####"
  tools:
    - takes: [taxpayer_id]
      gives: [filing_id]
      as:
        latest_tax_return: Find the most recent income tax return of a taxpayer.
        newestDeclaration: Gives the reference of the last declaration someone lodged with the revenue office.
        get_latest_tax_filing: Get the reference of a taxpayer's latest filing.
      not:
        latest_tax_audit: Find the most recent inspection of a taxpayer's books.
        nextDeclarationDue: Gives the deadline by which someone must next report to the revenue office.
        get_tax_agent: Get the accountant authorised to file for a taxpayer.
      asks: ["What's the reference of my latest tax return? ID {taxpayer_id}", "last filing for {taxpayer_id}"]
      answer: "The latest return for {taxpayer_id} is {filing_id}."
    - takes: [filing_id]
      gives: [tax_owed]
      as:
        revenue_liability: Shows what a filer must still pay the revenue office on a declaration.
        get_tax_due: Get the income tax owed on a return.
        taxAmountDue: Amount left to pay on an income tax return.
      not:
        revenue_case_officer: Shows which official at the revenue office handles a declaration.
        get_tax_withheld: Get the income tax that employers already deducted, per a return.
        taxReliefClaimed: Amount of allowances that a filer asked for.
      asks: ["How much tax do I owe on {filing_id}?", "Tell me what's left to pay for return {filing_id}."]
      answer: "You owe {tax_owed} on {filing_id}."
    - takes: [filing_id]
      gives: [taxable_income]
      as:
        get_taxable_income: Return the taxable income stated in a tax return.
        assessableEarnings: Earnings on which the revenue office levies, according to a declaration.
        filing_income_base: Income subject to tax in a filing. Earnings count after deductions.
      not:
        get_exempt_portion: Return the tax-free income stated in a tax return.
        declaredDependants: Children and relatives supported by the filer, according to a declaration.
        filing_marginal_rate: Top percentage applied to earnings in a filing. Surcharges are excluded.
      asks: ["What taxable income did I report in {filing_id}?", "taxable income on {filing_id}"]
      answer: "Return {filing_id} shows a taxable income of {taxable_income}."
    - takes: [filing_id, instalments]
      gives: [plan_ref]
      writes: true
      as:
        create_tax_payment_plan: Split the tax owed on a return into monthly instalments.
        spread_revenue_debt: Arranges for a filer to settle a declaration's bill bit by bit.
        taxPaymentPlanSetup: Set up monthly instalments to settle an income tax bill.
      not:
        skip_instalments: Pause some monthly instalments of an existing tax arrangement.
        order_revenue_copies: Arranges for a filer to be mailed certified duplicates of a declaration.
        taxReminderSetup: Set up a number of text alerts before a return's deadline.
      asks: ["Can I pay {filing_id} off in {instalments} instalments? Please set that up.", "split the bill for {filing_id} over {instalments} months"]
      answer: "The tax on {filing_id} is split into {instalments} instalments under plan {plan_ref}."
  chains:
    - calls: [latest_tax_return, revenue_liability]
      ask: "I'm taxpayer {taxpayer_id}. What do I owe on my most recent return?"
      answer: "On return {filing_id} you owe {tax_owed}."
    - calls: [latest_tax_return, create_tax_payment_plan]
      ask: "Put the newest return of {taxpayer_id} on a plan of {instalments} monthly payments."
      answer: "Return {filing_id} is now on plan {plan_ref}."

accounts_receivable:
  values:
    invoice_no: "INV-######"
    debtor_id: "DB####"
    open_amount: 90.00..27000.00
    days_to_pay: 12..95
    contact_name: [Ilse Varnum, Tomas Okrand, Priya Denholt, Marcel Quist, Yuna Belcastro]
    reminder_id: "DUN-#####"
  tools:
    - takes: [invoice_no]
      gives: [debtor_id, open_amount]
      as:
        get_invoice_debt: Get who owes money on a sales invoice and how much.
        receivableOutstanding: Shows the client and the unsettled sum of a bill we issued.
        invoice_debt_summary: Returns the client of a sales invoice with the sum still unpaid.
      not:
        get_bill_author: Get who drew up a sales invoice and when.
        receivableLedgerCode: Shows the revenue heading under which a bill we issued was booked.
        invoice_discount_terms: Returns the rebate a client earns by paying early.
      asks: ["Who owes us on {invoice_no}, and how much?", "debtor and open amount for {invoice_no}"]
      answer: "{debtor_id} still owes {open_amount} on {invoice_no}."
    - takes: [debtor_id]
      gives: [days_to_pay]
      as:
        client_settlement_habit: How long a client typically takes to clear our bills.
        debtor_average_days_to_pay: Average days in which a debtor pays sales invoices.
        getPaymentSpeed: Get how many days a debtor typically needs to pay. Based on past invoices.
      not:
        client_billing_frequency: How often we typically send a client our bills.
        debtor_average_invoice: Average size of the sales invoices of a debtor.
        getPaymentChannel: Get the means by which a customer usually settles. Based on past remittances.
      asks: ["How quickly does {debtor_id} usually pay?", "avg days to pay, {debtor_id}"]
      answer: "{debtor_id} pays after {days_to_pay} days on average."
    - takes: [debtor_id]
      gives: [contact_name]
      as:
        get_debtor_contact: Get the person who handles invoices at a debtor.
        payablesPersonAtClient: Names whom to talk to in a customer's firm about our bills.
        debtor_contact_lookup: Find the person in a customer's firm who deals with invoices.
      not:
        get_debtor_parent: Get the holding company that owns a debtor.
        salesRepForClient: Names which of our own staff won a customer's business.
        billing_format_lookup: Find the file type in which a firm wants its invoices.
      asks: ["Who do I speak to at {debtor_id} about invoices?", "billing contact for {debtor_id}?"]
      answer: "The billing contact at {debtor_id} is {contact_name}."
    - takes: [invoice_no]
      gives: [reminder_id]
      writes: true
      as:
        send_invoice_reminder: Send the debtor a reminder about an overdue invoice.
        chaseLateBill: Nudges a client by letter to settle what is past due.
        dunning_notice_send: Issue a letter reminding a client to pay an overdue invoice.
      not:
        send_paid_thanks: Send the debtor thanks for a fully paid invoice.
        forgiveLateBill: Writes off what a client has left past due.
        dunning_hold_set: Stop further reminder letters about an overdue receivable.
      asks: ["Chase {invoice_no}, it's late.", "Could you send a payment reminder for {invoice_no}?"]
      answer: "Reminder {reminder_id} went out for {invoice_no}."
  chains:
    - calls: [get_invoice_debt, client_settlement_habit]
      ask: "How long does the customer on {invoice_no} normally take to pay?"
      answer: "{debtor_id} normally takes {days_to_pay} days."
    - calls: [get_invoice_debt, get_debtor_contact]
      ask: "I want a word with someone about {invoice_no}. Who handles bills on their side?"
      answer: "Ask for {contact_name} at {debtor_id}."

share_dealing:
  values:
    portfolio_id: "PF-#####"
    ticker: "Q???.X"
    share_price: 3.20..740.00
    portfolio_value: 2100.00..390000.00
    share_count: 5..400
    trade_id: "TRD#######"
  tools:
    - takes: [portfolio_id]
      gives: [ticker]
      as:
        largest_holding: Find the stock that makes up most of a portfolio.
        topEquityPosition: Names the security in which an investor has the biggest stake.
        portfolio_largest_stock: Returns the ticker of the biggest position in a portfolio.
      not:
        oldest_holding: Find the stock that has been in a portfolio longest.
        worstPerformer: Names the security on which an investor lost most today.
        portfolio_benchmark: Returns the index against which a brokerage account is compared.
      asks: ["What's my biggest position in {portfolio_id}?", "largest holding of {portfolio_id}"]
      answer: "The largest holding in {portfolio_id} is {ticker}."
    - takes: [ticker]
      gives: [share_price]
      as:
        equity_quote: Tells what a listed security is trading at this moment.
        get_share_price: Get the latest price of one share of a stock.
        stockLastTrade: Latest trading price of a listed stock. Takes the ticker.
      not:
        equity_volume: Tells how heavily a listed security has been trading today.
        get_dividend: Get the latest payout on one share of a stock.
        analystPriceTarget: Where forecasters expect a stock in a year. Takes the ticker.
      asks: ["What's {ticker} at right now?", "quote {ticker}"]
      answer: "{ticker} is trading at {share_price}."
    - takes: [portfolio_id]
      gives: [portfolio_value]
      as:
        get_portfolio_value: Calculate the market value of an investment portfolio.
        brokerageNetWorth: Sums what all of an investor's securities would fetch today.
        portfolio_market_value: Total market worth of the securities in a portfolio today.
      not:
        get_portfolio_risk: Calculate the volatility of an investment portfolio.
        brokerageFeesPaid: Sums the commissions an investor was charged this year.
        holdings_by_sector: Break the securities in a portfolio down by industry.
      asks: ["What is {portfolio_id} worth today?", "Give me the market value of portfolio {portfolio_id}."]
      answer: "Portfolio {portfolio_id} is worth {portfolio_value}."
    - takes: [portfolio_id, ticker, share_count]
      gives: [trade_id]
      writes: true
      as:
        buy_stock_shares: Buy shares of a stock for a portfolio at market.
        acquireEquity: Purchases units of a listed security on an investor's behalf.
        shares_buy_order: Place an order to purchase shares for an investor's portfolio.
      not:
        sell_stock_shares: Sell shares of a stock from a portfolio at market.
        lendEquity: Loans units of an investor's security out for a fee.
        brokerage_pledge_order: Put up shares already owned as collateral for margin.
      asks: ["Buy {share_count} {ticker} in {portfolio_id}.", "I'd like to pick up {share_count} shares of {ticker} for portfolio {portfolio_id}"]
      answer: "I bought {share_count} shares of {ticker}; the trade is {trade_id}."
  chains:
    - calls: [largest_holding, equity_quote]
      ask: "What's the share price of the biggest holding in {portfolio_id}?"
      answer: "{ticker} stands at {share_price}."
    - calls: [largest_holding, buy_stock_shares]
      ask: "Add {share_count} more shares of whatever I hold most of in {portfolio_id}."
      answer: "Bought {share_count} more of {ticker}, trade {trade_id}."

personal_loans:
  values:
    borrower_id: "BR-######"
    loan_no: "LN########"
    apr: 3.40..24.90
    months_left: 10..84
    overpayment: 50..3000
    receipt_ref: "OP-??###"
  tools:
    - takes: [borrower_id]
      gives: [loan_no]
      as:
        get_active_loan: Get the personal loan that a borrower is repaying.
        openCreditAgreement: Identifies the lending contract now running in someone's name.
        active_loan_lookup: Look up the number of a borrower's running personal loan.
      not:
        get_declined_loan: Get the personal loan application that a borrower was refused.
        creditScoreOnFile: Gives the rating the lender holds in someone's name.
        borrower_employer_lookup: Look up where an applicant for lending says they work.
      asks: ["What's my loan number? Borrower ID is {borrower_id}.", "which loan does {borrower_id} have open"]
      answer: "Borrower {borrower_id} is repaying loan {loan_no}."
    - takes: [loan_no]
      gives: [apr]
      as:
        cost_of_borrowing_pct: Yearly percentage that the lender charges under a credit agreement.
        get_loan_apr: Return the interest rate of a personal loan.
        loanAnnualRate: Annual interest rate on a loan. Given as a percentage.
      not:
        share_repaid_pct: Percentage of a credit agreement that the lender has got back.
        get_setup_fee: Return the one-off arrangement charge of a personal loan.
        loanInterestToDate: Interest paid since a loan began. Given as a sum of money.
      asks: ["What rate am I paying on {loan_no}?", "APR for loan {loan_no}"]
      answer: "Loan {loan_no} has an APR of {apr}%."
    - takes: [loan_no]
      gives: [months_left]
      as:
        loan_months_remaining: Count the months until a personal loan is paid off.
        instalmentsToGo: How many repayments are left before a credit agreement ends.
        get_remaining_loan_months: Get how many months of repayments a loan has left.
      not:
        missed_months_count: Count the months in which a personal loan went unpaid.
        instalmentSize: How large each repayment under a credit agreement is.
        get_loan_guarantor: Get the person who steps in if a borrower defaults.
      asks: ["How many more months until {loan_no} is cleared?", "remaining term on {loan_no}?"]
      answer: "Loan {loan_no} has {months_left} months to run."
    - takes: [loan_no, overpayment]
      gives: [receipt_ref]
      writes: true
      as:
        overpay_loan: Make a one-off extra payment on a personal loan.
        reducePrincipal: Puts a lump sum towards the debt under a credit agreement.
        loan_lump_sum_payment: Pay an extra sum off a loan ahead of schedule.
      not:
        top_up_loan: Borrow an extra sum on an existing personal loan.
        resizeInstalment: Changes the regular monthly debit under a credit agreement.
        loan_fee_waiver: Let a borrower off a one-off penalty for late payment.
      asks: ["I got a bonus, put {overpayment} towards {loan_no}.", "overpay {loan_no} by {overpayment}"]
      answer: "{overpayment} has been paid off {loan_no}. Your receipt is {receipt_ref}."
  chains:
    - calls: [get_active_loan, loan_months_remaining]
      ask: "How long has borrower {borrower_id} got left on their loan?"
      answer: "Loan {loan_no} runs for another {months_left} months."
    - calls: [get_active_loan, overpay_loan]
      ask: "This is {borrower_id}. Please pay an extra {overpayment} off my loan."
      answer: "I paid {overpayment} off loan {loan_no}, receipt {receipt_ref}."

payment_gateway:
  values:
    payment_id: "pay_??######"
    payout_id: "po_#######"
    processing_fee: 0.35..48.00
    payout_net: 210.00..56000.00
    checkout_id: "cs_####??"
    capture_amount: 9.00..700.00
    capture_id: "cap_######"
  tools:
    - takes: [payment_id]
      gives: [payout_id, processing_fee]
      as:
        get_payment_settlement: Get the payout that included a gateway payment, and the fee taken.
        remittanceForSale: Shows in which batch the processor remitted a sale and its commission.
        gateway_payout_and_fee: Returns a payment's payout batch. Also gives the processor's fee.
      not:
        get_payment_risk: Get the fraud score of a gateway payment, and the rules triggered.
        buyerDeviceInfo: Shows from which browser the processor saw a sale come in.
        gateway_webhook_log: Returns the callbacks sent about a payment. Also gives their response codes.
      asks: ["Which payout was {payment_id} in, and what fee did we pay?", "payout + fee for {payment_id}"]
      answer: "{payment_id} was settled in {payout_id}, with a fee of {processing_fee}."
    - takes: [payout_id]
      gives: [payout_net]
      as:
        remitted_sum: How much the processor actually deposited with the merchant in one batch.
        get_payout_net: Get the net amount of a payment gateway payout.
        payoutNetDeposited: Net amount that a gateway payout deposited for the merchant.
      not:
        remitted_sale_count: How many sales the processor bundled into one batch.
        get_payout_bank: Get the destination bank of a payment gateway payout.
        rollingReserveHeld: Amount the gateway kept back from a merchant's batch as security.
      asks: ["How much did we receive in {payout_id}?", "Net total of payout {payout_id}, please."]
      answer: "Payout {payout_id} came to {payout_net} net."
    - takes: [checkout_id]
      gives: [payment_id]
      as:
        payment_for_checkout: Find the gateway payment that a checkout session created.
        resolveCartTransaction: Gives the processor's transaction resulting from a hosted cart page.
        checkout_payment_lookup: Look up which payment came out of a gateway checkout.
      not:
        checkout_expiry_time: Find when an unfinished gateway checkout session lapses.
        resolveCartLanguage: Gives the locale in which the processor showed a hosted page.
        accepted_wallets_lookup: Look up which payment methods a buyer was offered.
      asks: ["Which payment came from checkout {checkout_id}?", "payment id for {checkout_id}"]
      answer: "Checkout {checkout_id} created payment {payment_id}."
    - takes: [payment_id, capture_amount]
      gives: [capture_id]
      writes: true
      as:
        capture_payment: Capture an amount from an authorised gateway payment.
        collectHeldFunds: Tells the processor to take money that was reserved at checkout.
        capture_authorised_payment: Collect money on a payment that was only authorised so far.
      not:
        refund_gateway_payment: Give back an amount from a completed gateway payment.
        releaseHeldFunds: Tells the processor to free money that was reserved at checkout.
        authorisation_increase: Raise the hold on a payment without charging yet.
      asks: ["Goods have shipped, so capture {capture_amount} on {payment_id}.", "take {capture_amount} from the hold {payment_id}"]
      answer: "Captured {capture_amount} on {payment_id} as {capture_id}."
  chains:
    - calls: [get_payment_settlement, remitted_sum]
      ask: "What was the net total of the payout that contained {payment_id}?"
      answer: "It was in {payout_id}, which totalled {payout_net}."
    - calls: [payment_for_checkout, capture_payment]
      ask: "Checkout {checkout_id} has shipped. Capture {capture_amount} on its payment."
      answer: "I captured {capture_amount} on {payment_id} as {capture_id}."
