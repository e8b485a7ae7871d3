# Model-written domains for the train split.
staff_leave:
  values:
    employee_no: "E#####"
    leave_request: "LV-#####"
    days_left: 10..32
    approver: [Greta Solvang, Hassan Merrow, Olive Trenchard, Pavel Dunmore, Rina Achterberg]
    withdrawal_id: "WDR####"
  tools:
    - takes: [employee_no]
      gives: [days_left]
      as:
        get_leave_balance: Get the days of annual leave an employee has left.
        vacationRemaining: Tells a staff member how much paid time off is still unused.
        hr_leave_balance: Days of paid annual leave that an employee has not yet used.
      not:
        get_sick_days_taken: Get the days an employee has been off ill this year.
        noticePeriodWeeks: Tells a staff member how much warning to give before resigning.
        hr_leave_year_start: Month in which an employee's paid vacation allowance renews.
      asks: ["How many holiday days do I have left? I'm {employee_no}.", "leave balance {employee_no}"]
      answer: "{employee_no} has {days_left} days of leave left."
    - takes: [employee_no]
      gives: [leave_request]
      as:
        awaiting_time_off: Finds the absence application of a staff member that is still undecided.
        get_pending_leave_request: Get an employee's leave request that awaits a decision.
        openLeaveRequest: Returns an employee's undecided request for time off. Gives its reference.
      not:
        awaiting_overtime_pay: Finds the extra hours of a staff member that are still unpaid.
        get_last_rejected_leave: Get the request for leave that an employee was last refused.
        openTrainingRequest: Returns the course a worker has applied for. Gives its reference.
      asks: ["Which leave request of {employee_no} is still pending?", "I applied for time off and heard nothing. What's the reference? Staff no {employee_no}"]
      answer: "The pending request of {employee_no} is {leave_request}."
    - takes: [leave_request]
      gives: [approver]
      as:
        get_leave_approver: Name the manager who must approve a leave request.
        whoSignsOffAbsence: Tells whose decision a vacation application is waiting for.
        time_off_approver: The manager who decides on a request for time off.
      not:
        get_leave_cover: Name the colleague who stands in during requested leave.
        absenceClashes: Tells which team deadlines fall within a vacation application.
        time_off_category: The kind of absence that a request was filed as.
      asks: ["Who has to approve {leave_request}?", "approver of {leave_request}?"]
      answer: "{leave_request} is waiting for {approver}."
    - takes: [leave_request]
      gives: [withdrawal_id]
      writes: true
      as:
        withdraw_leave_request: Withdraw an employee's request for leave.
        scrapVacationPlan: Takes back an application for time off. The days are restored.
        hr_cancel_leave: Cancel a leave request that an employee no longer wants.
      not:
        approve_leave_request: Grant an employee's request for leave.
        escalateVacationPlan: Sends an application for time off one level up. HR is copied in.
        hr_mark_unpaid: Turn an absence into one for which no salary is due.
      asks: ["Plans changed, cancel {leave_request}.", "Please withdraw my leave request {leave_request}."]
      answer: "{leave_request} is withdrawn; the reference is {withdrawal_id}."
  chains:
    - calls: [awaiting_time_off, get_leave_approver]
      ask: "Who is sitting on my pending leave request? Employee {employee_no}."
      answer: "{leave_request} is with {approver}."
    - calls: [awaiting_time_off, withdraw_leave_request]
      ask: "{employee_no} no longer wants the time off they applied for. Withdraw it."
      answer: "I withdrew {leave_request} under {withdrawal_id}."

meeting_calendar:
  values:
    meeting_id: "mtg_??####"
    meeting_room: [Juniper Room, Basalt Room, Lantern Suite, Kestrel Pod, Meridian Hall]
    seats: 10..48
    meeting_title: [budget review, design critique, roadmap sync, hiring debrief, weekly standup]
    minutes: 15..90
    update_id: "upd-#####"
  tools:
    - takes: [meeting_id]
      gives: [meeting_room]
      as:
        get_meeting_room: Get the room booked for a calendar meeting.
        appointmentVenue: Says in which office space a diary entry is held.
        calendar_room_for_meeting: Look up which office room a meeting is held in.
      not:
        get_meeting_agenda: Get the topics listed for a calendar meeting.
        appointmentRecurrence: Says how often an office diary entry repeats.
        calendar_video_link: Look up the address for joining a meeting remotely.
      asks: ["Which room is {meeting_id} in?", "room for {meeting_id}"]
      answer: "{meeting_id} is in the {meeting_room}."
    - takes: [meeting_room]
      gives: [seats]
      as:
        conference_space_capacity: How many people fit into an office conference space.
        count_room_seats: Count the seats in a meeting room.
        meetingRoomCapacity: Number of people a meeting room seats. Standing places are ignored.
      not:
        conference_space_equipment: Which screens and microphones an office conference space has.
        count_room_bookings: Count this week's reservations of a meeting room.
        averageTurnout: Number of people who usually show up in a room. Taken from sensors.
      asks: ["How many does the {meeting_room} seat?", "capacity of {meeting_room}"]
      answer: "The {meeting_room} seats {seats}."
    - takes: [meeting_title]
      gives: [meeting_id]
      as:
        find_meeting_by_title: Find the ID of the next calendar meeting with a title.
        diaryEntrySearch: Locates an upcoming appointment by what it is called.
        calendar_find_meeting: Search the calendar for an upcoming meeting by name. Returns its ID.
      not:
        find_minutes_by_title: Find the written record of past meetings with a title.
        diaryTimeSpent: Sums the hours that appointments so called took last quarter.
        calendar_suggest_guests: Propose who to invite, going by a meeting's name. Nothing is sent.
      asks: ["Look up the {meeting_title} in my calendar, I need its ID.", "meeting id of the next {meeting_title}"]
      answer: "The next {meeting_title} is {meeting_id}."
    - takes: [meeting_id, minutes]
      gives: [update_id]
      writes: true
      as:
        postpone_meeting: Move a calendar meeting later by some minutes.
        pushBackAppointment: Delays the start of a diary entry. Its length stays the same.
        meeting_shift_later: Make a meeting start some minutes later in the calendar.
      not:
        lengthen_meeting: Make a calendar meeting last some minutes longer.
        remindBeforeAppointment: Sets an alert ahead of a diary entry. Its start stays the same.
        agenda_add_break: Insert a pause of some minutes into a meeting's programme.
      asks: ["Push {meeting_id} back {minutes} minutes.", "running late, start {meeting_id} {minutes} min later"]
      answer: "{meeting_id} now starts {minutes} minutes later (update {update_id})."
  chains:
    - calls: [get_meeting_room, conference_space_capacity]
      ask: "How many people fit in the room booked for {meeting_id}?"
      answer: "The {meeting_room} has {seats} seats."
    - calls: [find_meeting_by_title, postpone_meeting]
      ask: "Delay the {meeting_title} by {minutes} minutes."
      answer: "I moved {meeting_id} back by {minutes} minutes, update {update_id}."

shared_documents:
  values:
    doc_title: [Brand Guidelines, Quarterly Forecast, Onboarding Checklist, Pricing Memo, Offsite Notes]
    doc_id: "doc_?#?###"
    last_editor: [Maren Tolliver, Yusuf Brandvold, Cleo Ashgrove, Dmitri Vale, Hana Petrell]
    word_count: 240..18000
    colleague: [Ravi Elmsworth, Josie Karlen, Teo Marchand, Nell Obuya, Arvid Lockhart]
    share_id: "shr-######"
    trash_ref: "bin-#####"
  tools:
    - takes: [doc_title]
      gives: [doc_id]
      as:
        find_document_by_title: Find the ID of a shared document from its title.
        driveFileSearch: Locates a file in the team's storage by what it is called.
        document_id_lookup: Get the identifier of the team document with a given title.
      not:
        find_template_by_title: Find a blank layout that suits a document title.
        driveNameRules: Checks what a file is called against the team's conventions.
        chat_mention_lookup: Get the messages in which colleagues talked about a document.
      asks: ["Find the doc called {doc_title}.", "what's the id of '{doc_title}'"]
      answer: "{doc_title} is {doc_id}."
    - takes: [doc_id]
      gives: [last_editor]
      as:
        who_changed_file: Names the teammate behind the newest revision of a file.
        get_last_editor: Get the person who last edited a shared document.
        docLastEditor: Returns who edited a document most recently. Comments do not count.
      not:
        who_created_file: Names the teammate who first started a file.
        get_last_viewer: Get the person who last read a shared document.
        docRevisionTotal: Returns how often a text has been saved. Comments do not count.
      asks: ["Who touched {doc_id} last?", "last editor of {doc_id}"]
      answer: "{doc_id} was last edited by {last_editor}."
    - takes: [doc_id]
      gives: [word_count]
      as:
        document_word_count: Count the words in a shared document.
        textLengthOfFile: Measures how long a team file is, word by word.
        get_total_words: Get the number of words that a document contains.
      not:
        document_comment_count: Count the remarks in the margin of a shared document.
        languageOfFile: Detects which tongue a team file is written in.
        get_misspelt_words: Get the words that the spell checker flags in a text.
      asks: ["How many words is {doc_id}?", "word count for {doc_id} please"]
      answer: "{doc_id} has {word_count} words."
    - takes: [doc_id, colleague]
      gives: [share_id]
      writes: true
      as:
        share_document: Share a document with a colleague.
        grantFileAccess: Lets a teammate open something kept in the company drive.
        docs_share_with: Give a colleague access to a document in the drive.
      not:
        unshare_document: Stop a colleague from opening a document.
        creditAsAuthor: Prints a teammate's name on the cover of a company file.
        docs_mute_for: Turn off a colleague's notifications about something in the drive.
      asks: ["Share {doc_id} with {colleague}.", "{colleague} can't open {doc_id}, give them access"]
      answer: "{colleague} now has access to {doc_id} (share {share_id})."
    - takes: [doc_id]
      gives: [trash_ref]
      writes: true
      as:
        discard_drive_file: Throws a team file away. It can be recovered for a month.
        trash_document: Move a shared document to the trash.
        deleteDocument: Delete a document by moving it to the drive's bin.
      not:
        lock_drive_file: Makes a team file read-only. Its owner can undo this.
        untrash_document: Bring a shared document back from the trash.
        clearSuggestions: Delete all proposed edits while keeping the text itself.
      asks: ["Bin {doc_id}, we don't need it.", "Please delete document {doc_id}."]
      answer: "{doc_id} is in the trash as {trash_ref}."
  chains:
    - calls: [find_document_by_title, who_changed_file]
      ask: "Who made the latest edit to {doc_title}?"
      answer: "{last_editor} last edited {doc_title}."
    - calls: [find_document_by_title, share_document]
      ask: "Let {colleague} into the {doc_title} doc."
      answer: "I shared {doc_id} with {colleague}, reference {share_id}."

sales_crm:
  values:
    company: [Norwick Plastics, Halden Optics, Brightmoor Foods, Tessaly Robotics, Corvane Textiles]
    deal_id: "OPP-#####"
    deal_value: 4200..480000
    account_owner: [Felix Andrade, Moira Stennett, Jae Lindholm, Zara Whitcombe, Ivo Kastner]
    stage: [Discovery, Demo Given, Proposal Sent, Negotiation, Contract Review]
    activity_id: "ACT######"
  tools:
    - takes: [company]
      gives: [deal_id]
      as:
        find_open_deal: Find the open CRM deal with a company.
        liveOpportunityFor: Gives the sale currently being pursued at a prospect.
        crm_open_deal: Returns the ID of the deal in progress with a prospect company.
      not:
        find_lost_deal: Find the last CRM deal that fell through with a company.
        leadSourceFor: Gives the campaign through which a prospect first came in.
        crm_company_headcount: Returns the number of people that a prospect employs.
      asks: ["What deal do we have open with {company}?", "opportunity id for {company}"]
      answer: "The open deal with {company} is {deal_id}."
    - takes: [deal_id]
      gives: [deal_value]
      as:
        opportunity_worth: How much revenue a sale in the pipeline would bring.
        get_deal_value: Get the monetary value of a CRM deal.
        crmDealAmount: Value of a deal in the sales pipeline. Not weighted by odds.
      not:
        opportunity_odds: How likely a sale in the pipeline is to close.
        get_deal_competitor: Get the rival that is also bidding for a CRM deal.
        crmPursuitCost: Money spent so far on chasing a sale. Travel is included.
      asks: ["How much is {deal_id} worth?", "deal size {deal_id}"]
      answer: "{deal_id} is worth {deal_value}."
    - takes: [company]
      gives: [account_owner]
      as:
        get_crm_account_owner: Get the salesperson who owns a company's CRM account.
        whoseClientIsThis: Names our rep in charge of the relationship with a firm.
        account_sales_owner: The sales rep in charge of a company in the CRM.
      not:
        get_crm_account_sector: Get the industry recorded on a company's CRM account.
        clientDecisionMaker: Names the executive at a firm who signs its purchases.
        last_sales_call: The notes from our most recent talk with a company.
      asks: ["Who on our side owns {company}?", "Which rep looks after the {company} account?"]
      answer: "{account_owner} owns the {company} account."
    - takes: [deal_id, stage]
      gives: [activity_id]
      writes: true
      as:
        set_deal_stage: Move a CRM deal to another pipeline stage.
        advanceOpportunity: Records that a sale has reached a new phase.
        crm_update_stage: Update which stage of the sales pipeline a deal is in.
      not:
        clear_deal_checklist: Untick the tasks of one pipeline stage on a CRM deal.
        watchOpportunity: Subscribes you to hear when a sale reaches some phase.
        crm_request_coaching: Ask a sales manager for help with one stage.
      asks: ["Move {deal_id} to {stage}.", "{deal_id} is at {stage} now, update the CRM"]
      answer: "{deal_id} is now at {stage}, logged as {activity_id}."
  chains:
    - calls: [find_open_deal, opportunity_worth]
      ask: "What's the value of our open deal with {company}?"
      answer: "Deal {deal_id} with {company} is worth {deal_value}."
    - calls: [find_open_deal, set_deal_stage]
      ask: "Good call with {company} today. Put their deal in {stage}."
      answer: "I moved {deal_id} to {stage}; activity {activity_id}."

job_recruiting:
  values:
    application_id: "APP-######"
    vacancy_id: "JOB-####"
    applicants: 12..420
    salary_ceiling: 32000..145000
    closure_ref: "CLS-?###"
  tools:
    - takes: [application_id]
      gives: [vacancy_id]
      as:
        vacancy_applied_for: Find the vacancy that a job application was made for.
        candidateTargetRole: Tells which opening a candidate is hoping to be hired into.
        get_application_vacancy: Get the job opening to which a candidate's application belongs.
      not:
        referee_named_in: Find the person a job application gives as a reference.
        candidateCurrentRole: Tells what a candidate does at their present employer.
        get_application_score: Get the mark that interviewers gave a job seeker.
      asks: ["Which job is {application_id} for?", "vacancy on application {application_id}"]
      answer: "{application_id} is for vacancy {vacancy_id}."
    - takes: [vacancy_id]
      gives: [applicants]
      as:
        talent_pool_size: How many candidates have put themselves forward for an opening.
        count_job_applicants: Count the people who applied for a vacancy.
        vacancyApplicantTotal: Total of people who have applied to a job opening. Includes rejected ones.
      not:
        hiring_panel_size: How many interviewers will judge the candidates for an opening.
        count_job_ad_clicks: Count the people who opened the advert for a vacancy.
        vacancyHeadcount: Total of hires planned for a role. Includes part-time ones.
      asks: ["How many people applied for {vacancy_id}?", "applicant count {vacancy_id}"]
      answer: "{vacancy_id} has {applicants} applicants."
    - takes: [vacancy_id]
      gives: [salary_ceiling]
      as:
        get_vacancy_max_salary: Return the highest salary budgeted for a vacancy.
        topOfPayBand: The most that recruiters may offer a year for an opening.
        job_salary_cap: Highest yearly salary that can be offered for a job opening.
      not:
        get_vacancy_ad_budget: Return the money set aside for advertising a vacancy.
        referralReward: The sum an employee gets for recommending someone for an opening.
        job_experience_floor: Fewest years of work that recruiters will accept.
      asks: ["What's the most we can pay for {vacancy_id}?", "Top of the salary range on {vacancy_id}?"]
      answer: "{vacancy_id} pays up to {salary_ceiling}."
    - takes: [vacancy_id]
      gives: [closure_ref]
      writes: true
      as:
        close_vacancy: Close a vacancy so that it takes no more applications.
        endRecruitment: Stops hiring for a role. The advert comes down.
        vacancy_close_now: Take down a job advert and stop accepting applications.
      not:
        duplicate_vacancy: Copy a vacancy so that a similar one can be drafted.
        boostRecruitment: Pays to promote a role. The advert moves up.
        job_opening_anonymise: Hide the names on all applications from the reviewers.
      asks: ["We've filled {vacancy_id}, close it.", "stop taking applications for {vacancy_id}"]
      answer: "{vacancy_id} is closed under {closure_ref}."
  chains:
    - calls: [vacancy_applied_for, get_vacancy_max_salary]
      ask: "I'm drafting an offer for {application_id}. How high can the salary for that job go?"
      answer: "Vacancy {vacancy_id} goes up to {salary_ceiling}."
    - calls: [vacancy_applied_for, close_vacancy]
      ask: "The candidate on {application_id} accepted! Close the job they applied for."
      answer: "I closed {vacancy_id}, reference {closure_ref}."

staff_payroll:
  values:
    payroll_no: "PR-#####"
    payslip_id: "PS######?"
    net_pay: 1240.00..6900.00
    overtime_hours: 10..46
    pension_pct: 3..15
    instruction_no: "PEN-#####"
  tools:
    - takes: [payroll_no]
      gives: [payslip_id]
      as:
        latest_payslip: Find the most recent payslip of an employee.
        newestWageStatement: Gives the reference of the last earnings advice issued to a worker.
        payroll_last_payslip: Get the reference of the last payslip issued to an employee.
      not:
        latest_pay_rise: Find the most recent salary increase of an employee.
        nextWageRun: Gives the day on which a worker's earnings will next be sent.
        payroll_cost_centre: Get the reference of the budget an employee is paid from.
      asks: ["What's my latest payslip number? Payroll no. {payroll_no}", "newest payslip for {payroll_no}"]
      answer: "The latest payslip for {payroll_no} is {payslip_id}."
    - takes: [payslip_id]
      gives: [net_pay]
      as:
        take_home_wages: What a worker actually received on an earnings statement.
        get_payslip_net: Get the net pay on a payslip.
        netPayAmount: Pay that the employee received on a payslip. All deductions are taken off.
      not:
        union_dues_withheld: What a worker's trade union received from an earnings statement.
        get_payslip_gross: Get the pay before deductions on a payslip.
        employerLevyAmount: Charges the firm paid on top of wages. The employee never sees them.
      asks: ["What was my take-home on {payslip_id}?", "net pay {payslip_id}"]
      answer: "The net pay on {payslip_id} was {net_pay}."
    - takes: [payslip_id]
      gives: [overtime_hours]
      as:
        payslip_overtime_hours: Hours of overtime that were paid on a payslip.
        extraTimeWorked: Shows how long beyond contract a worker was compensated for in a wage statement.
        get_paid_overtime: Get how many overtime hours a payslip covers.
      not:
        payslip_contract_hours: Regular weekly hours that are printed on a payslip.
        extraDutyMultiplier: Shows by what factor a wage statement raises the rate on Sundays.
        get_paid_commission: Get the sales bonus that a payslip covers.
      asks: ["How many overtime hours are on {payslip_id}?", "Check the OT hours I was paid for in {payslip_id}."]
      answer: "{payslip_id} includes {overtime_hours} hours of overtime."
    - takes: [payroll_no, pension_pct]
      gives: [instruction_no]
      writes: true
      as:
        set_pension_contribution: Set the percentage of pay an employee puts into their pension.
        adjustRetirementSaving: Changes what share of wages a worker sets aside for old age.
        pension_contribution_update: Change an employee's pension contribution to a new percentage.
      not:
        set_share_plan_deduction: Set the percentage of pay with which an employee buys company stock.
        adjustBaseWage: Raises what a worker earns by a given share.
        payroll_advance_issue: Pay out a percentage of next month's salary early.
      asks: ["I'd like to pay {pension_pct}% into my pension. Payroll number {payroll_no}.", "pension to {pension_pct}% for {payroll_no}"]
      answer: "The pension contribution of {payroll_no} is now {pension_pct}%, instruction {instruction_no}."
  chains:
    - calls: [latest_payslip, take_home_wages]
      ask: "How much did {payroll_no} take home last payday?"
      answer: "Payslip {payslip_id} shows {net_pay} net."
    - calls: [latest_payslip, payslip_overtime_hours]
      ask: "I'm {payroll_no}. How much overtime made it onto my last payslip?"
      answer: "{overtime_hours} hours of overtime are on {payslip_id}."

expense_reports:
  values:
    receipt_id: "RCP-######"
    report_no: "ER-#####"
    report_total: 24.00..3100.00
    spend_category: [client dinner, taxi fare, office supplies, conference fee, overnight lodging]
    submission_id: "SUB??###"
  tools:
    - takes: [receipt_id]
      gives: [report_no]
      as:
        report_for_receipt: Find the expense report that a receipt is attached to.
        whichClaimHolds: Tells in which staff reimbursement a proof of purchase was filed.
        receipt_expense_report: Get the number of the expense report in which a receipt was filed.
      not:
        vat_for_receipt: Find the sales tax shown on an expense receipt.
        whichCardPaid: Tells with which company plastic a staff purchase was made.
        expense_scan_image: Get the photo that was uploaded of a receipt.
      asks: ["Which expense report has {receipt_id} on it?", "where did I file receipt {receipt_id}"]
      answer: "Receipt {receipt_id} is on report {report_no}."
    - takes: [report_no]
      gives: [report_total]
      as:
        claim_sum: Adds up what a staff member wants reimbursed in one filing.
        get_expense_total: Get the total amount of an expense report.
        expenseReportAmount: Amount claimed in an expense report. All its lines are added up.
      not:
        claim_purpose: States the business trip for which a staff member wants reimbursing.
        get_expense_limit: Get the most that policy allows on one expense report.
        policyBreachLines: Items in a report that break spending rules. Each has a reason.
      asks: ["What does {report_no} add up to?", "total of expense report {report_no}"]
      answer: "Report {report_no} totals {report_total}."
    - takes: [receipt_id]
      gives: [spend_category]
      as:
        get_receipt_category: Return the expense category of a receipt.
        kindOfOutlay: Says under what type of spending a staff purchase was classed.
        expense_category_lookup: Look up which category of spending a receipt was put in.
      not:
        get_receipt_currency: Return the currency of an expense receipt.
        vendorOfOutlay: Says at what business a staff purchase was made.
        expense_project_lookup: Look up which client job a cost will be recharged to.
      asks: ["What did I categorise {receipt_id} as?", "Expense type of {receipt_id}?"]
      answer: "{receipt_id} is filed as {spend_category}."
    - takes: [report_no]
      gives: [submission_id]
      writes: true
      as:
        submit_expense_report: Submit an expense report for approval.
        handInClaim: Sends a finished staff reimbursement form to the manager for sign-off.
        expenses_submit: Send a draft expense report to the manager to be approved.
      not:
        approve_expense_report: Sign off an expense report as its manager.
        recallClaim: Pulls a staff reimbursement form back so that it can be edited.
        draft_export_pdf: Save a printable copy of an expense form to the drive.
      asks: ["{report_no} is ready, send it in.", "submit my expenses {report_no}"]
      answer: "{report_no} went for approval as {submission_id}."
  chains:
    - calls: [report_for_receipt, claim_sum]
      ask: "What's the total of the report that receipt {receipt_id} is part of?"
      answer: "Report {report_no} comes to {report_total}."
    - calls: [report_for_receipt, submit_expense_report]
      ask: "{receipt_id} was the last receipt I needed. Submit the report it's on."
      answer: "I submitted {report_no}; the submission is {submission_id}."
