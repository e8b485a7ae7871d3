# Model-written domains for the dev split.
school_office:
  values:
    pupil_name: [Imogen Falk, Tariq Benbow, Noor Halvorsen, Caspar Obuya, Lucia Penhale, Emeka Strand]
    pupil_id: "PU-#####"
    class_code: "CL-##?"
    teacher: [Ms Adeyemi, Mr Lindqvist, Mrs Carvalho, Mr Nakashima, Ms Brennan, Mr Haddad]
    topup_amount: 10.00..80.00
    topup_receipt: "MEAL######"
  tools:
    - takes: [pupil_id]
      gives: [class_code]
      as:
        get_pupil_class: Get the class that a pupil belongs to at school.
        homeroom_of_student: Tells which homeroom group a student has been placed in.
        findStudentClass: Looks up a schoolchild by ID. Returns the code of the student's class.
      not:
        get_pupil_bus_route: Get the bus route that takes a child to school.
        locker_of_student: Tells which corridor locker has been issued to a pupil.
        readingAgeResult: Reports a pupil's reading age. It comes from the latest literacy test.
      asks: ["Which class is {pupil_id} in?", "I have a forgotten lunchbox here for pupil {pupil_id}. What class do I take it to?"]
      answer: "Pupil {pupil_id} is in class {class_code}."
    - takes: [class_code]
      gives: [teacher]
      as:
        form_tutor_lookup: Name of the tutor responsible for a school form.
        get_class_teacher: Returns who is in charge of a class of pupils as its main teacher.
        class_lead_teacher: Identify the lead teacher responsible for the given school class.
      not:
        weekly_timetable: Lists the lessons that a school form has from Monday to Friday.
        get_class_average_grade: Returns the mean grade that the teacher awarded to a class this term.
        roster_headcount: Count the children enrolled in the given school form.
      asks: ["Who's the class teacher for {class_code}?", "need the name of the teacher in charge of {class_code}"]
      answer: "{teacher} is in charge of class {class_code}."
    - takes: [pupil_name]
      gives: [pupil_id]
      as:
        search_pupil_id: Search the school roll by name for a pupil's ID.
        admissionNumberOf: Which admission number was this child given on joining as a student?
        pupil_number_by_name: Turns a child's name into their pupil number on the school roll.
      not:
        search_pupil_guardian: Search the school records by name for a child's parent or guardian.
        admissionYearOf: In which year did this pupil join the school?
        allergies_by_name: Lists the food allergies that the school nurse has noted for a named student.
      asks: ["What's the pupil ID of {pupil_name}?", "The trip form wants a pupil number for {pupil_name} and I can't find it anywhere."]
      answer: "{pupil_name} has the pupil ID {pupil_id}."
    - takes: [pupil_id, topup_amount]
      gives: [topup_receipt]
      writes: true
      as:
        top_up_lunch_account: Add money to a pupil's school lunch account.
        cafeteria_load_credit: Loads funds onto the card that a student spends on canteen meals.
        addMealMoney: Pay an amount into a student's school meal balance. A receipt is issued.
      not:
        buy_printer_allowance: Purchase photocopying and printing for a pupil, up to the sum given.
        cafeteria_set_daily_cap: Limits the amount that a pupil may spend in the canteen each day.
        payTripMoney: Pay money towards a child's place on the school trip. Returns a receipt.
      asks: ["Put {topup_amount} on the lunch account for {pupil_id}.", "My son ({pupil_id}) has run out of dinner money, could you add {topup_amount}?"]
      answer: "I've added {topup_amount} to the lunch account of {pupil_id}. The receipt is {topup_receipt}."
  chains:
    - calls: [search_pupil_id, get_pupil_class, form_tutor_lookup]
      ask: "Who is the class teacher of {pupil_name}?"
      answer: "{pupil_name} is in {class_code}, whose teacher is {teacher}."
    - calls: [search_pupil_id, top_up_lunch_account]
      ask: "Add {topup_amount} of lunch money for {pupil_name}, please."
      answer: "I've added {topup_amount} for {pupil_name}. Your receipt is {topup_receipt}."

university_registrar:
  values:
    student_number: "S#######"
    adviser_id: "FAC-####"
    office_room: "?#-###"
    module_code: "???###"
    credit_points: 10..60
    enrolment_ref: "ENR-######"
    appointment_ref: "ADV-#####"
  tools:
    - takes: [student_number]
      gives: [adviser_id]
      as:
        get_academic_adviser: Get the staff ID of a university student's academic adviser.
        whoMentorsUndergrad: Identifies the faculty member assigned to guide an undergraduate's studies.
        sis_assigned_adviser: Returns the faculty adviser assigned to a student. Use the matriculation number.
      not:
        get_academic_major: Get the subject that an undergraduate has declared as their university major.
        whoSponsorsUndergrad: Identifies the outside body that pays a student's tuition.
        sis_assigned_dorm: Returns the residence hall assigned to a student. Covers university housing only.
      asks: ["Who is my academic adviser? I'm {student_number}.", "adviser ID for student {student_number}"]
      answer: "The adviser of {student_number} is staff member {adviser_id}."
    - takes: [adviser_id]
      gives: [office_room]
      as:
        campus_directory_room: Where on campus a faculty member sits, as a room number.
        get_lecturer_office: Fetch the office of a university lecturer from their staff ID.
        locate_faculty_office: Find which room is the office of a member of university faculty.
      not:
        campus_directory_phone: The extension number on which a faculty member can be called.
        get_lecturer_office_hours: Fetch the weekly hours when a university lecturer takes questions.
        reserved_parking_bay: Says where a university lecturer may leave their car.
      asks: ["Where's the office of {adviser_id}?", "I've got to drop off a form with adviser {adviser_id}. Which room?"]
      answer: "The office of {adviser_id} is room {office_room}."
    - takes: [module_code]
      gives: [credit_points]
      as:
        get_module_credits: Get the number of credits that a university module is worth.
        course_unit_value: Shows how many points passing a course earns towards a degree.
        catalogCourseCredits: Credit points carried by one course in the university catalogue.
      not:
        get_module_pass_mark: Get the lowest score that passes a university course.
        course_unit_prerequisites: Shows which modules have to be completed before taking a degree course.
        tuitionPerCourse: Quotes the price that students are charged for taking one module.
      asks: ["How many credits is {module_code} worth?", "What would passing {module_code} give me in credit points?"]
      answer: "{module_code} is worth {credit_points} credits."
    - takes: [student_number, module_code]
      gives: [enrolment_ref]
      writes: true
      as:
        enrol_in_module: Enrol a university student in a module.
        addCourseToSchedule: Registers an undergraduate for a course. Their seat is confirmed at once.
        student_course_signup: Sign a student up to take a university course this semester.
      not:
        withdraw_from_module: Withdraw an undergraduate from a university module.
        appealCourseGrade: Lodges a student's appeal against a course grade. The examiners are told at once.
        student_rep_nomination: Put a student forward as the elected representative of a course.
      asks: ["Sign me up for {module_code}, my student number is {student_number}.", "Please enrol {student_number} on {module_code}."]
      answer: "{student_number} is now enrolled on {module_code}, reference {enrolment_ref}."
    - takes: [adviser_id, student_number]
      gives: [appointment_ref]
      writes: true
      as:
        book_advising_meeting: Book a student the next free meeting with a university adviser.
        reserve_faculty_consultation: Reserves the earliest slot for an undergraduate to consult a faculty member.
        scheduleAdviserAppointment: Sets up the first available appointment between an undergraduate and an adviser.
      not:
        file_supervision_complaint: Lodges a student's formal grievance about the conduct of an adviser.
        request_faculty_reference: Asks a faculty member to write a recommendation letter for an undergraduate.
        shareTranscriptWithAdviser: Gives an adviser permission to read the transcript of a university student.
      asks: ["Can you get {student_number} the next appointment with adviser {adviser_id}?", "I'd like to meet {adviser_id} as soon as they're free. Student no. {student_number}."]
      answer: "I've booked {student_number} in with {adviser_id}. The appointment reference is {appointment_ref}."
  chains:
    - calls: [get_academic_adviser, campus_directory_room]
      ask: "I'm student {student_number}. Which room is my adviser's office?"
      answer: "Your adviser, {adviser_id}, is in room {office_room}."
    - calls: [get_academic_adviser, book_advising_meeting]
      ask: "Book student {student_number} a meeting with whoever their adviser is."
      answer: "The meeting with {adviser_id} is booked under {appointment_ref}."

public_library:
  values:
    book_title: [The Salt Orchard, Lanterns at Noon, Wren and Thimble, The Copper Ferry, Ninefold Winter, Marrow Lane]
    item_barcode: "IT########"
    shelf_mark: "###.## ???"
    card_number: "LIB-######"
    fines_due: 10.20..48.00
    hold_id: "HLD#####"
  tools:
    - takes: [book_title]
      gives: [item_barcode]
      as:
        opac_title_to_item: Resolves a title in the lending catalogue to its item number.
        find_book_barcode: Find the barcode of the library's copy of a named book.
        searchCopyByTitle: Search the library by book title. Gives the barcode that identifies the item.
      not:
        opac_title_to_author: Resolves a book title in the library catalogue to its writer.
        find_book_reviews: Find what the library's readers have said about a named work.
        searchSimilarTitles: Recommend further reading from a title. Gives other books that the library lends.
      asks: ["What's the barcode of our copy of {book_title}?", "look up the item number for {book_title}"]
      answer: "The library's copy of {book_title} has barcode {item_barcode}."
    - takes: [item_barcode]
      gives: [shelf_mark]
      as:
        get_shelf_mark: Get the shelf mark at which a library book is kept.
        stacks_call_number: Tells a reader where in the stacks a volume stands, by call number.
        shelfLocationOfBook: Returns the call number that locates a library volume on the shelf.
      not:
        get_book_page_count: Get the number of pages in a library volume.
        stacks_loan_total: Tells a librarian how often a book has been borrowed since its purchase.
        whoDonatedBook: Returns the benefactor who gave a volume to the library.
      asks: ["Where is item {item_barcode} shelved?", "Shelf mark for {item_barcode}?"]
      answer: "Item {item_barcode} is shelved at {shelf_mark}."
    - takes: [card_number]
      gives: [fines_due]
      as:
        patron_amount_owed: Reports what a borrower still has to pay for overdue books.
        getLibraryFines: Get the unpaid late fines on a library card.
        overdue_fines_balance: Outstanding total of overdue charges on a borrower's library account.
      not:
        borrowing_allowance: States the most titles that a library member may take home at once.
        getLibraryHomeBranch: Get the branch at which a library card was issued.
        overdue_reminder_email: Address to which a borrower's overdue notices are sent.
      asks: ["Do I owe much in late fees? Card {card_number}.", "How much are the fines on {card_number}?"]
      answer: "Card {card_number} has {fines_due} in unpaid fines."
    - takes: [card_number, item_barcode]
      gives: [hold_id]
      writes: true
      as:
        place_library_hold: Place a hold on a library book for a card holder.
        reserveVolume: Sets a volume aside so that the patron can borrow it next.
        circ_reserve_book: Reserve a library item for a patron. It is kept at the desk for them.
      not:
        extend_due_date: Gives a library member three more weeks with something they already borrowed.
        declareVolumeLost: Records that the card holder has lost a borrowed volume.
        circ_return_book: Check in an item that a patron has brought back. It leaves their library account.
      asks: ["Reserve {item_barcode} for me, card {card_number}.", "Could you put a hold on item {item_barcode} for the reader with card {card_number}?"]
      answer: "Item {item_barcode} is on hold for {card_number}. The hold number is {hold_id}."
  chains:
    - calls: [opac_title_to_item, get_shelf_mark]
      ask: "Where on the shelves do I find {book_title}?"
      answer: "{book_title} is at shelf mark {shelf_mark}."
    - calls: [opac_title_to_item, place_library_hold]
      ask: "I'd love to read {book_title} next. Please reserve it on card {card_number}."
      answer: "I've reserved {book_title} for you, hold number {hold_id}."

exam_board:
  values:
    candidate_number: "CN-######"
    subject: [Chemistry, Geography, Latin, Statistics, Economics, Art History]
    script_id: "SCR#######"
    raw_mark: 21..98
    examiner_id: "EXM-####"
    scripts_marked: 40..620
    remark_ref: "RM-?#####"
  tools:
    - takes: [candidate_number, subject]
      gives: [script_id]
      as:
        find_exam_script: Find the ID of the script that a candidate wrote in a subject's exam.
        answer_booklet_lookup: Returns the serial of the answer booklet handed in by one entrant for one test.
        getCandidateBookletId: Identifies the answer script a candidate submitted for an examination subject.
      not:
        find_exam_seat: Find the desk at which an entrant sits for a subject's exam.
        extra_time_lookup: Returns the extra minutes that one candidate is allowed to answer one test.
        getCandidateEntryFee: States the fee a candidate was charged to enter an examination subject.
      asks: ["What's the script ID of {candidate_number}'s {subject} paper?", "Trace the {subject} answer booklet for candidate {candidate_number}, I need its serial."]
      answer: "The {subject} script of {candidate_number} is {script_id}."
    - takes: [script_id]
      gives: [raw_mark, examiner_id]
      as:
        marking_outcome: Score awarded to an answer booklet, with the assessor who graded it.
        get_script_mark_and_marker: Get an exam script's mark and the ID of its examiner.
        scriptScoreReport: Reports the score of an exam script. Also says which examiner graded it.
      not:
        marking_deadline: Day by which the examiner must have graded an answer booklet.
        get_script_storage_box: Get the archive box and warehouse that hold an exam script.
        scriptScanReport: Reports how many pages of an exam booklet were scanned. Also says which scanner was used.
      asks: ["What did script {script_id} score, and who marked it?", "mark + examiner for {script_id}"]
      answer: "Script {script_id} was given {raw_mark} marks by examiner {examiner_id}."
    - takes: [examiner_id]
      gives: [scripts_marked]
      as:
        count_scripts_marked: Count the exam scripts that an examiner has marked this season.
        assessorThroughput: How many answer booklets a grader has finished in the current series.
        examiner_completed_count: Number of exam papers an examiner has finished marking so far this series.
      not:
        board_length_of_service: Tells how many years ago an examiner was first appointed.
        assessorPayRate: How much an examiner earns for each answer booklet in the current series.
        examiner_team_leader: Name of the senior assessor who checks an examiner's marking this season.
      asks: ["How many scripts has {examiner_id} got through this season?", "I need the number of papers marked so far by examiner {examiner_id}."]
      answer: "Examiner {examiner_id} has marked {scripts_marked} scripts this season."
    - takes: [script_id]
      gives: [remark_ref]
      writes: true
      as:
        request_remark: Request that an exam script be marked again.
        order_second_grading: Sends an answer booklet to a fresh assessor for rescoring.
        regradeScriptRequest: Orders a new marking of an exam booklet by a different assessor.
      not:
        mail_photocopy_to_school: Posts a photocopy of an exam script to the candidate's teachers.
        order_booklet_shredding: Sends an old answer script away for secure destruction.
        postResultsExemplar: Publishes an exam script anonymously as a model answer for teachers.
      asks: ["I think {script_id} was marked too harshly. Have it marked again.", "Put in for a re-mark of script {script_id}."]
      answer: "A re-mark of {script_id} has been ordered, reference {remark_ref}."
  chains:
    - calls: [find_exam_script, marking_outcome, count_scripts_marked]
      ask: "Whoever marked candidate {candidate_number}'s {subject} paper, how many scripts have they done this season?"
      answer: "That was examiner {examiner_id}, who has marked {scripts_marked} scripts."
    - calls: [find_exam_script, request_remark]
      ask: "Please get my {subject} exam re-marked. My candidate number is {candidate_number}."
      answer: "Your {subject} script {script_id} will be re-marked. The reference is {remark_ref}."
