# Model-written domains for the test split.
home_insurance:
  values:
    policy_number: "HP-########"
    claim_number: "CLM-######"
    excess: 100..950
    loss_adjuster: [Freya Dunmore, Anil Kestrel, Josefa Brandt, Callum Oyelaran, Mei Thorsen]
    peril: [burst pipe, storm damage, burglary, kitchen fire, subsidence]
    new_claim_ref: "FNOL-######"
    visit_ref: "INSP#####"
  tools:
    - takes: [policy_number]
      gives: [claim_number]
      as:
        get_open_home_claim: Get the number of the open claim on a home insurance policy.
        pending_loss_case: Identifies the damage case still being settled under a householder's cover.
        claimInProgressForPolicy: Returns the reference of the claim still being settled on a home policy.
      not:
        get_home_premium: Get the yearly price of a home insurance policy.
        pending_renewal_offer: Shows the terms proposed for the next year of a householder's cover.
        noClaimsDiscount: Returns the reduction that a home policy has earned through years without losses.
      asks: ["What's the number of the open claim on policy {policy_number}?", "I've a claim going on {policy_number} but lost the reference."]
      answer: "The open claim on {policy_number} is {claim_number}."
    - takes: [policy_number]
      gives: [excess]
      as:
        homeowner_deductible: The part of any loss that a householder must bear themselves.
        get_policy_excess: Get the excess on a home insurance policy.
        policyDeductibleAmount: How much of a loss does the insured pay first? Returns the home policy's deductible.
      not:
        homeowner_exclusions: The kinds of loss against which a household policy gives no protection.
        get_policy_broker: Get the agent who sold a customer their home insurance.
        contentsCoverCeiling: What is the most the insurer pays for belongings? Returns the home policy's upper limit.
      asks: ["What's the excess on {policy_number}?", "If I claim on policy {policy_number}, how much do I have to pay myself?"]
      answer: "Policy {policy_number} has an excess of {excess}."
    - takes: [claim_number]
      gives: [loss_adjuster]
      as:
        get_claim_adjuster: Get the loss adjuster assigned to a home insurance claim.
        whoAssessesDamage: Names the expert appointed to evaluate a householder's reported case.
        appointed_loss_expert: The professional whom the insurer picked to value the damage in a home claim.
      not:
        get_claim_payout: Get the sum offered in settlement of a home insurance loss.
        whoRepairsDamage: Names the building firm hired to put a claimant's house right.
        missing_evidence_list: Receipts and photos that a householder still has to send in for a claim.
      asks: ["Who's the loss adjuster on {claim_number}?", "adjuster for claim {claim_number}"]
      answer: "{loss_adjuster} is the adjuster on claim {claim_number}."
    - takes: [policy_number, peril]
      gives: [new_claim_ref]
      writes: true
      as:
        file_home_claim: File a new claim on a home insurance policy, stating the cause.
        first_notice_of_loss: Reports fresh damage to a house so that the insurer starts a compensation case.
        registerIncident: Opens a claim after something has damaged an insured dwelling. Say what happened.
      not:
        add_home_cover_option: Extend a home insurance policy to protect against one more risk in future.
        send_prevention_leaflet: Posts the insurer's advice on how to guard a house against a cause of damage.
        excludePerilFromPolicy: Takes one risk out of a householder's cover. The premium drops as a result.
      asks: ["I need to make a claim for {peril} on policy {policy_number}.", "New claim, {policy_number}, cause: {peril}"]
      answer: "Your claim for {peril} is filed as {new_claim_ref}."
    - takes: [claim_number]
      gives: [visit_ref]
      writes: true
      as:
        arrangeDamageSurvey: Sends a surveyor round to look at the harm done to an insured house.
        book_claim_inspection: Book an inspection visit for a home insurance claim.
        onsite_appraisal_create: Schedules an assessor to come and view the damage behind a household claim.
      not:
        arrangeEmergencyLodging: Puts a claimant's family up in a hotel while their insured house is unfit.
        withdraw_home_claim: Close an insurance claim that the customer no longer wishes to pursue.
        escalate_to_ombudsman: Refers a dispute over a home damage claim to the independent complaints body.
      asks: ["Can someone come and inspect the damage for {claim_number}?", "Book the inspection on claim {claim_number}."]
      answer: "An inspection for {claim_number} is booked, reference {visit_ref}."
  chains:
    - calls: [get_open_home_claim, get_claim_adjuster]
      ask: "Who is the adjuster for the claim I have open on policy {policy_number}?"
      answer: "{loss_adjuster} is the adjuster for your claim {claim_number}."
    - calls: [get_open_home_claim, arrangeDamageSurvey]
      ask: "Please arrange an inspection for the open claim on {policy_number}."
      answer: "The inspection for claim {claim_number} is booked as {visit_ref}."

life_insurance:
  values:
    client_ref: "LC-######"
    plan_number: "LIFE-#######"
    beneficiary: [Nora Vesterlund, Idris Calloway, Paloma Reddick, Hugo Amankwah, Tamsin Orlov]
    surrender_value: 2100.00..68000.00
    pause_months: 10..24
    pause_ref: "PH-#####"
  tools:
    - takes: [client_ref]
      gives: [plan_number]
      as:
        assured_contract_lookup: Identifies the contract under which a person is covered against death.
        get_life_policy_number: Get the number of a client's life insurance policy.
        findLifeContract: Finds which life policy a person holds. Returns the contract number.
      not:
        assured_risk_class: Identifies the health rating that life underwriters gave a person.
        get_life_client_address: Get the postal address to which the insurer sends a client's letters.
        findMedicalExamDoctor: Finds who examined a person for life cover. Returns the doctor's name.
      asks: ["What's the life policy number for client {client_ref}?", "I'm {client_ref} and can't find my life insurance papers. Which policy do I have?"]
      answer: "Client {client_ref} holds policy {plan_number}."
    - takes: [plan_number]
      gives: [beneficiary]
      as:
        get_life_beneficiary: Get the beneficiary of a life insurance policy.
        deathBenefitRecipient: Names who will receive the payout when the assured person dies.
        nominated_beneficiary: Shows who is nominated to receive the payout of a life policy.
      not:
        get_life_term_years: Get how many years an insurance policy has left to run.
        deathBenefitSize: States how large the lump sum is when the assured person dies.
        premium_payer: Shows whose bank account the instalments of a life policy are collected from.
      asks: ["Who's the beneficiary on {plan_number}?", "If I die, who gets the money from policy {plan_number}?"]
      answer: "The beneficiary of {plan_number} is {beneficiary}."
    - takes: [plan_number]
      gives: [surrender_value]
      as:
        get_surrender_value: Get the current surrender value of a life insurance policy.
        cash_in_quote: What the holder would be paid for ending their assurance contract today.
        lifeCashValueToday: Quotes the sum paid out if a life policy were surrendered today.
      not:
        get_premiums_paid: Get the total that a customer has put into a life insurance policy.
        fund_mix_breakdown: What shares and bonds the savings in an assurance contract are invested in.
        lifeRiderQuote: Quotes the extra monthly cost if critical illness were added to a policy.
      asks: ["What would I get if I cashed in {plan_number} now?", "surrender value of {plan_number}"]
      answer: "Policy {plan_number} has a surrender value of {surrender_value}."
    - takes: [plan_number, pause_months]
      gives: [pause_ref]
      writes: true
      as:
        pause_life_premiums: Pause the premiums on a life insurance policy for some months.
        grantPaymentHoliday: Lets the assured stop contributing for a set period while cover continues.
        premium_holiday_start: Suspends payments on a life policy for a set number of months.
      not:
        prepay_life_premiums: Collect several months of insurance contributions in advance.
        extendCoverTerm: Makes a life assurance contract run longer by a set period.
        marketing_mute_start: Suspends advertising mail to a life policy's holder for a while.
      asks: ["I've lost my job. Can I stop paying into {plan_number} for {pause_months} months?", "Put the premiums of {plan_number} on hold for {pause_months} months."]
      answer: "Premiums on {plan_number} are paused for {pause_months} months, reference {pause_ref}."
  chains:
    - calls: [assured_contract_lookup, get_life_beneficiary]
      ask: "My client reference is {client_ref}. Who did I name as beneficiary of my life insurance?"
      answer: "You named {beneficiary} on policy {plan_number}."
    - calls: [assured_contract_lookup, pause_life_premiums]
      ask: "Client {client_ref} wants a break of {pause_months} months from their life premiums. Set that up."
      answer: "Premiums on {plan_number} are paused for {pause_months} months under {pause_ref}."

law_firm:
  values:
    client_code: "CLT-#####"
    matter_id: "MAT-######"
    solicitor: [Edith Marangos, Rafael Stroud, Ayesha Lindgren, Conrad Whitlow, Bisi Harcourt]
    hourly_rate: 140.00..520.00
    minutes_worked: 12..240
    time_entry: "TE-#######"
  tools:
    - takes: [client_code]
      gives: [matter_id]
      as:
        get_client_matter: Get the ID of the matter that a law firm's client has open.
        active_legal_file: Shows which case file the practice is now working on for a customer.
        openCaseForClient: Returns the reference of a client's active legal matter at the firm.
      not:
        get_client_retainer: Get the money that the law firm holds on account for a customer.
        legal_aid_eligibility: Shows what share of a client's costs the state would pay.
        referralSourceForClient: Returns who first recommended the legal practice to a customer.
      asks: ["Which matter is open for client {client_code}?", "matter number for {client_code} please"]
      answer: "Client {client_code} has matter {matter_id} open."
    - takes: [matter_id]
      gives: [solicitor]
      as:
        attorney_on_file: Names the attorney who has conduct of a legal case.
        get_matter_solicitor: Find the solicitor responsible for one of the law firm's matters.
        whoHandlesMatter: Which of our lawyers is responsible for this legal matter? Returns the name.
      not:
        opposing_party_on_file: Names the person or business on the other side of a legal dispute.
        get_matter_deadline: Find the last day on which the law firm can issue proceedings.
        whichPracticeArea: Is this matter family, employment or criminal law? Returns the field.
      asks: ["Who's the solicitor on {matter_id}?", "Which of your lawyers is dealing with matter {matter_id}?"]
      answer: "{solicitor} is responsible for matter {matter_id}."
    - takes: [solicitor]
      gives: [hourly_rate]
      as:
        get_solicitor_rate: Get the hourly rate of a solicitor at the law firm.
        attorneyFeePerHour: What clients are charged for sixty minutes of an attorney's work.
        lawyer_hourly_fee: Returns the rate at which the firm charges for an hour of a lawyer's work.
      not:
        get_solicitor_languages: Get the languages in which a lawyer at the firm can advise.
        attorneyBarAdmissions: The courts before which an attorney is qualified to represent clients.
        lawyer_annual_target: Returns how many hours of work the firm expects from a solicitor each year.
      asks: ["What does {solicitor} charge an hour?", "Hourly rate for {solicitor}?"]
      answer: "{solicitor} charges {hourly_rate} an hour."
    - takes: [matter_id, minutes_worked]
      gives: [time_entry]
      writes: true
      as:
        log_billable_time: Log billable minutes against one of the law firm's matters.
        timesheetAddWork: Records how long an attorney spent on a legal case, to be charged later.
        fee_earner_clock_entry: Enters the minutes a lawyer worked on a matter. They go on the client's invoice.
      not:
        write_off_time: Strike some minutes from a legal bill as a goodwill gesture.
        reserveConferenceRoom: Holds a meeting room at the law firm for a case, for as long as stated.
        set_matter_reminder: Sets an alarm about a legal matter. It rings after the given minutes.
      asks: ["Put {minutes_worked} billable minutes on {matter_id}.", "I just spent {minutes_worked} min drafting for {matter_id}, log it."]
      answer: "I've logged {minutes_worked} minutes on {matter_id} as entry {time_entry}."
  chains:
    - calls: [get_client_matter, attorney_on_file, get_solicitor_rate]
      ask: "I'm client {client_code}. What's the hourly rate of the lawyer on my case?"
      answer: "Your lawyer, {solicitor}, charges {hourly_rate} an hour."
    - calls: [get_client_matter, log_billable_time]
      ask: "Log {minutes_worked} minutes on the open matter of client {client_code}."
      answer: "{minutes_worked} minutes are logged on {matter_id}, entry {time_entry}."

court_registry:
  values:
    case_number: "CV-##-#####"
    judge: [Judge Almeida, Judge Prentiss, Judge Nwosu, Judge Halloran, Judge Sorabji]
    courtroom: "CR-##?"
    filing_id: "DOC-#######"
    page_count: 12..380
    copy_order: "CERT-#####"
  tools:
    - takes: [case_number]
      gives: [judge, courtroom]
      as:
        get_case_judge_and_room: Get the judge and the courtroom for a court case.
        lawsuit_bench_listing: Shows who will preside over a lawsuit and in which chamber it is heard.
        whoHearsCaseWhere: Looks up a lawsuit. Returns the presiding judge and the room where it is heard.
      not:
        get_case_parties: Get the claimant and the defendant in a court action.
        lawsuit_amount_claimed: Shows how much is being sued for in a case, and at what interest.
        whoInterpretsAtHearing: Looks up a lawsuit. Returns the sworn interpreter and the language they will translate.
      asks: ["Which judge and courtroom has case {case_number}?", "I'm a witness in {case_number}. Who's hearing it and in what room?"]
      answer: "Case {case_number} is before {judge} in courtroom {courtroom}."
    - takes: [case_number]
      gives: [filing_id]
      as:
        docket_newest_entry: Identifies the paper most recently lodged in a lawsuit.
        get_latest_court_filing: Get the ID of the latest document filed in a court case.
        mostRecentSubmission: Returns the document that either party handed to the court last in a suit.
      not:
        docket_fees_owing: Totals the registry charges that remain unpaid in a lawsuit.
        get_court_witness_list: Get the people who are summoned to testify in a case.
        nextFilingDeadline: Returns the day by which the defence must answer the court.
      asks: ["What's the latest filing in {case_number}?", "ID of the last document lodged in case {case_number}"]
      answer: "The latest filing in {case_number} is {filing_id}."
    - takes: [filing_id]
      gives: [page_count]
      as:
        count_filing_pages: Count the pages of a document filed with the court.
        pleadingLength: Tells how many sheets long a paper lodged in a lawsuit is.
        court_document_length: Length of a lodged court document, as a number of pages.
      not:
        count_filing_downloads: Count how often the public has viewed a court paper online.
        pleadingAuthor: Tells which advocate signed a document lodged in a lawsuit.
        court_secrecy_level: Whether a filed document is public, restricted or sealed.
      asks: ["How many pages is {filing_id}?", "Before I print filing {filing_id}, how long is it?"]
      answer: "Filing {filing_id} has {page_count} pages."
    - takes: [filing_id]
      gives: [copy_order]
      writes: true
      as:
        order_certified_copy: Order a certified copy of a court filing.
        request_attested_duplicate: Asks the registry clerk for an officially stamped duplicate of a lodged paper.
        issueCertifiedDuplicate: Has the court registry make a stamped, certified copy of a filed document.
      not:
        order_sworn_translation: Order a court filing to be translated into another language.
        request_redaction: Asks the registry clerk to black out personal details in a filed document.
        strikeFromRecord: Has a lodged paper removed from the court's docket. A note marks the gap.
      asks: ["I need a certified copy of {filing_id}.", "The bank will only accept an officially stamped copy of filing {filing_id}. Please order one."]
      answer: "A certified copy of {filing_id} is ordered, number {copy_order}."
  chains:
    - calls: [docket_newest_entry, count_filing_pages]
      ask: "How many pages does the most recent filing in {case_number} run to?"
      answer: "The latest filing, {filing_id}, has {page_count} pages."
    - calls: [docket_newest_entry, order_certified_copy]
      ask: "Get me a certified copy of whatever was filed last in case {case_number}."
      answer: "I've ordered a certified copy of {filing_id}. The order is {copy_order}."
