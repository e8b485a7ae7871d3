# Model-written domains for the train split.

fitness_gym:
  values:
    member_no: "GM-######"
    trainer_id: "TRN-###"
    hourly_fee: 28.00..95.00
    class_name: [Power Yoga, Spin Express, Kettlebell Blast, Aqua Fit, Boxercise]
    spaces_left: 10..28
    booking_no: "CLS-#####"
    freeze_days: 14..90
    freeze_ref: "FRZ-#####"
  tools:
    - takes: [member_no]
      gives: [trainer_id]
      as:
        get_member_trainer: Get the personal trainer assigned to a gym member.
        myFitnessCoach: Shows which instructor gives a health club client one-to-one sessions.
        member_personal_coach: Tells which personal trainer coaches a gym member one-to-one.
      not:
        get_member_locker: Get the locker that is rented by a gym member.
        myWorkoutProgramme: Shows which exercises an instructor has set for a health club client.
        personal_best_lifts: Tells the heaviest weights that a gym member has managed.
      asks:
        - "Who's the personal trainer for {member_no}?"
        - "I'm member {member_no}, which PT have I been given"
      answer: "Member {member_no} trains with {trainer_id}."
    - takes: [trainer_id]
      gives: [hourly_fee, class_name]
      as:
        coach_profile_card: Shows what a health club instructor charges for sixty minutes and which group workout they lead.
        getTrainerRateAndClass: Get a gym trainer's hourly fee and the class they teach.
        trainer_fee_and_class: What a gym trainer charges per hour. Also names the class they lead.
      not:
        coach_qualifications: Shows what certificates a health club instructor holds and which body awarded them.
        getTrainerWeeklyHours: Get the days and times when a trainer is at the gym.
        pt_cancellation_terms: How early a gym trainer must hear of a missed session. Also names the penalty.
      asks:
        - "What does {trainer_id} charge an hour, and what class do they teach?"
        - "hourly rate and class for trainer {trainer_id}"
      answer: "{trainer_id} charges {hourly_fee} an hour and teaches {class_name}."
    - takes: [class_name]
      gives: [spaces_left]
      as:
        gym_class_spaces: Spaces left in the next session of a gym class.
        groupWorkoutVacancies: Tells how many more people can join an upcoming studio exercise hour.
        class_vacancies_left: How many more people can book the next session of a gym class.
      not:
        gym_class_intensity: Effort level to expect in a session of a gym class.
        studioKitToBring: Tells what people should carry along to an upcoming group workout.
        next_class_instructor: Who will lead the coming session of a gym class.
      asks:
        - "Any room in the next {class_name}? How many spots?"
        - "spaces left for {class_name}"
      answer: "The next {class_name} has {spaces_left} spaces left."
    - takes: [member_no, class_name]
      gives: [booking_no]
      writes: true
      as:
        book_gym_class: Book a member into the next session of a gym class.
        joinGroupWorkout: Signs a health club client up for an upcoming studio exercise hour.
        reserve_class_spot: Signs a gym member up for a class. The next session is chosen.
      not:
        leave_gym_class: Take a member off the next session of a class.
        markStudioNoShow: Notes that a health club client failed to attend a group workout.
        send_class_survey: Asks a gym member for feedback on a class. The last session is chosen.
      asks:
        - "Put {member_no} down for the next {class_name}."
        - "I want to do {class_name}, member number {member_no}"
      answer: "You're booked for {class_name}, booking {booking_no}."
    - takes: [member_no, freeze_days]
      gives: [freeze_ref]
      writes: true
      as:
        freeze_gym_membership: Freeze a gym membership for a number of days.
        pauseClubSubscription: Suspends a fitness client's access and payments for a while.
        pause_membership: Puts a gym membership and its payments on hold for some days.
      not:
        extend_gym_membership: Add a number of free days to a gym membership.
        issueFriendPass: Lets a fitness client bring a guest to the club for a while.
        rent_towel_service: Adds fresh towels to a gym member's payments for some days.
      asks:
        - "I'm away for {freeze_days} days, freeze membership {member_no}."
        - "pause {member_no} for {freeze_days} days"
      answer: "Membership {member_no} is frozen for {freeze_days} days, reference {freeze_ref}."
  chains:
    - calls: [get_member_trainer, coach_profile_card, gym_class_spaces]
      ask: "How many spaces are left in the class my trainer teaches? Member {member_no}."
      answer: "{trainer_id} teaches {class_name}, which has {spaces_left} spaces left."
    - calls: [coach_profile_card, book_gym_class]
      ask: "Book {member_no} into whichever class {trainer_id} runs."
      answer: "I've booked {member_no} into {class_name}, booking {booking_no}."

amateur_football:
  values:
    player_id: "PLR-#####"
    team: [Ashby Rovers, Millgate Athletic, Fernhill Wanderers, Oakmoor United, Redwater Town]
    league_points: 10..78
    fixture_id: "FX-####"
    referee: [Pellerin, Osei, Vasquez, Thornquist, Malhotra]
    appointment_no: "REF-#####"
  tools:
    - takes: [player_id]
      gives: [team]
      as:
        get_player_team: Get the football team that a player is registered with.
        whichSideSignedThem: Names the amateur soccer club holding someone's registration this season.
        player_current_club: Names the team a footballer is registered with this season.
      not:
        get_player_position: Get the role that a player fills in a football team.
        soccerBanStatus: Says how many games someone must still sit out this season.
        player_shirt_number: Gives the figure a footballer wears for their club.
      asks:
        - "Who does {player_id} play for?"
        - "team of player {player_id}"
      answer: "Player {player_id} plays for {team}."
    - takes: [team]
      gives: [league_points]
      as:
        soccer_standings_tally: What a side has earned from its wins and draws so far this season.
        getTeamLeaguePoints: Get a football team's points in the league table.
        league_table_points: Points a football side has earned so far this season.
      not:
        soccer_top_scorer: Who has netted most often for a side so far this season.
        getTeamKitColours: Get the strip that a football team wears in the league.
        league_fines_owed: Penalty money a football side has yet to pay.
      asks:
        - "How many points have {team} got?"
        - "{team} points total"
      answer: "{team} have {league_points} points."
    - takes: [team]
      gives: [fixture_id]
      as:
        next_football_fixture: Find the next fixture of a football team.
        upcomingGameForSide: Gives the ID of the soccer match that a club plays soonest.
        team_next_match: Returns the upcoming match of a football team. Gives the fixture ID.
      not:
        last_football_result: Find the score of a team's previous fixture.
        trainingNightForSide: Gives the evening on which a soccer club practises.
        team_match_fee: Returns what each footballer pays to play a game. Set by the club.
      asks:
        - "What's the next fixture for {team}?"
        - "need the match ID for {team}'s next game"
      answer: "The next fixture for {team} is {fixture_id}."
    - takes: [fixture_id, referee]
      gives: [appointment_no]
      writes: true
      as:
        appoint_match_referee: Appoint a referee to a football fixture.
        assignGameOfficial: Puts a named person in charge of officiating one soccer match.
        assign_fixture_referee: Makes a named referee the official in charge of a football match.
      not:
        pay_match_referee: Send a referee the fee for a football fixture.
        lodgeOfficiatingComplaint: Files a club's protest about how a named person ran one soccer game.
        excuse_from_fixture: Notes that a named referee is unavailable for a football match.
      asks:
        - "Give {fixture_id} to {referee} to ref."
        - "{referee} will referee {fixture_id}, make it official"
      answer: "{referee} is appointed to {fixture_id}, reference {appointment_no}."
  chains:
    - calls: [get_player_team, soccer_standings_tally]
      ask: "How many league points does {player_id}'s team have?"
      answer: "{team} have {league_points} points."
    - calls: [next_football_fixture, appoint_match_referee]
      ask: "Appoint {referee} as referee for the next {team} game."
      answer: "{referee} will referee {fixture_id}; the appointment is {appointment_no}."

road_running:
  values:
    bib_no: 1000..19999
    finish_minutes: 78..320
    runner_id: "RUN-######"
    age_rank: 10..850
    shirt_size: [extra small, small, medium, large, extra large]
    shirt_ref: "TS-#####"
  tools:
    - takes: [runner_id]
      gives: [bib_no]
      as:
        get_runner_bib: Get the bib number given to a runner in the race.
        marathonStartNumber: Shows the figure that an entrant will wear pinned to their vest.
        runner_race_number: Looks up the bib number that a race entrant will wear.
      not:
        get_runner_wave: Get the starting group given to a runner in the race.
        marathonEntryReceipt: Shows what an entrant paid to take part.
        runner_club_name: Looks up the athletics society that a race entrant represents.
      asks:
        - "What's the bib number for {runner_id}?"
        - "I'm entrant {runner_id}, what number do I wear?"
      answer: "Runner {runner_id} has bib {bib_no}."
    - takes: [bib_no]
      gives: [finish_minutes]
      as:
        marathon_net_duration: How long an entrant took from the start mat to the end.
        getRaceFinishTime: Get the finish time for a race bib, in minutes.
        net_finish_minutes: Minutes that a bib's wearer took to finish the race. Measured by chip.
      not:
        marathon_halfway_split: How long an entrant took to reach the midpoint of the course.
        getRaceFinishPhoto: Get the picture taken as a bib crossed the line.
        bag_drop_slot: Rack where a bib's wearer left their kit during the race. Scanned by marshals.
      asks:
        - "How long did bib {bib_no} take to finish?"
        - "finish time for number {bib_no}"
      answer: "Bib {bib_no} finished in {finish_minutes} minutes."
    - takes: [bib_no]
      gives: [age_rank]
      as:
        age_group_placing: Place that a race bib achieved within its age group.
        categoryRankLookup: Tells where a marathon entrant came among rivals born around the same time.
        age_category_rank: Where a race finisher came among runners in the same age group.
      not:
        age_group_record: Fastest mark ever set in the category of a race bib.
        prizeMoneyLookup: Tells what cash a marathon entrant has won.
        category_field_size: How many runners entered the race in the same age band.
      asks:
        - "Where did {bib_no} place in their age group?"
        - "age category rank, bib {bib_no}"
      answer: "Bib {bib_no} placed number {age_rank} in their age group."
    - takes: [runner_id, shirt_size]
      gives: [shirt_ref]
      writes: true
      as:
        change_race_shirt_size: Change the size of a runner's race T-shirt.
        updateFinisherTee: Swaps the souvenir top in a marathon entrant's pack for another fit.
        update_runner_shirt: Sets a different size for the souvenir T-shirt in a runner's race pack.
      not:
        buy_race_jacket: Purchase a windproof layer of some size for a runner.
        confirmTeeCollected: Ticks off that a marathon entrant picked up a souvenir top of some fit.
        report_shirt_misprint: Logs a printing flaw on the race T-shirt of a given size that a runner received.
      asks:
        - "Make my race shirt {shirt_size} instead. I'm {runner_id}."
        - "{runner_id}: change tee to {shirt_size}"
      answer: "The shirt for {runner_id} is now {shirt_size}, reference {shirt_ref}."
  chains:
    - calls: [get_runner_bib, marathon_net_duration]
      ask: "What time did runner {runner_id} finish in?"
      answer: "They finished in {finish_minutes} minutes, wearing bib {bib_no}."
    - calls: [get_runner_bib, age_group_placing]
      ask: "How did I rank in my age group? My runner ID is {runner_id}."
      answer: "You placed number {age_rank} in your age group."

ski_resort:
  values:
    piste: [Marmot Run, Larch Glade, Eagle Face, Sunny Bowl, Chamois Gully]
    lift_id: "LFT-##?"
    queue_minutes: 10..45
    snow_cm: 25..260
    stop_notice: "LCN-####"
  tools:
    - takes: [piste]
      gives: [lift_id]
      as:
        lift_serving_piste: Find the ski lift that serves a piste.
        chairForSlope: Names the uphill transport that skiers ride to reach a given run.
        ski_lift_for_slope: Tells which lift skiers ride to reach a piste.
      not:
        piste_difficulty_grade: Find whether a ski piste is rated blue, red or black.
        cannonsOnSlope: Counts the snowmaking machines that stand along a given run.
        ski_patrol_for_run: Tells which rescue team watches over skiers on a piste.
      asks:
        - "Which lift do I take for {piste}?"
        - "lift serving {piste}"
      answer: "{piste} is served by lift {lift_id}."
    - takes: [lift_id]
      gives: [queue_minutes]
      as:
        chair_line_delay: How long skiers must now stand in line before boarding.
        getLiftQueueTime: Get the current wait at a ski lift, in minutes.
        ski_lift_wait: Minutes that skiers now queue before boarding a lift. Estimated from the gates.
      not:
        chair_ride_length: How long skiers sit between boarding and getting off at the top.
        getLiftClosingTime: Get the hour of a ski lift's last ascent.
        gondola_wind_limit: Gust speed at which a ski lift must stop. Set by the maker.
      asks:
        - "How long's the queue at {lift_id}?"
        - "wait for lift {lift_id} right now"
      answer: "The wait at {lift_id} is about {queue_minutes} minutes."
    - takes: [piste]
      gives: [snow_cm]
      as:
        piste_snow_depth: Depth of the snow on a ski piste.
        slopeBaseThickness: Centimetres of white cover lying on a run this morning.
        snow_base_depth: How many centimetres of snow are lying on a ski run.
      not:
        piste_snow_texture: Whether a ski piste is powdery, icy or slushy.
        slopeAvalancheRisk: Danger of slides above a run this morning. Rated from one to five.
        night_skiing_hours: When a run is floodlit for skiers after dark.
      asks:
        - "How deep is the snow on {piste}?"
        - "snow depth {piste}"
      answer: "{piste} has {snow_cm} cm of snow."
    - takes: [lift_id]
      gives: [stop_notice]
      writes: true
      as:
        close_ski_lift: Close a ski lift to the public.
        suspendChairService: Takes an uphill ropeway out of operation so that skiers cannot board.
        suspend_ski_lift: Takes a lift out of service. Skiers can no longer board.
      not:
        reopen_ski_lift: Let the public ride a ski lift again.
        addRopewayCarriers: Hangs more chairs on an uphill line so that more skiers can board.
        book_lift_lubrication: Schedules overnight greasing of a lift. Skiers are not affected.
      asks:
        - "Wind's too strong, close {lift_id}."
        - "shut lift {lift_id} down for the public"
      answer: "Lift {lift_id} is closed under notice {stop_notice}."
  chains:
    - calls: [lift_serving_piste, chair_line_delay]
      ask: "How long will I queue for the lift to {piste}?"
      answer: "The wait at {lift_id} is about {queue_minutes} minutes."
    - calls: [lift_serving_piste, close_ski_lift]
      ask: "Close the lift that serves {piste}."
      answer: "I've closed {lift_id}, notice {stop_notice}."

climbing_wall:
  values:
    climber_id: "CLM-#####"
    problem_id: "BLD-####"
    setter: [Yusra, Matteo, Signe, Ravi, Noemi]
    ascent_count: 10..420
    wall_section: [The Cave, Slab Corner, Comp Wall, The Prow, Roof Bay]
    attempts: 10..35
    tick_id: "TCK######"
  tools:
    - takes: [wall_section]
      gives: [problem_id]
      as:
        newest_boulder_problem: Find the newest boulder problem on a section of the climbing wall.
        freshestSetInZone: Gives the route most recently put up in one part of the bouldering hall.
        latest_problem_in_zone: Returns the most recently set boulder problem on a wall section.
      not:
        hardest_boulder_problem: Find the toughest climb on a section of the wall.
        matConditionInZone: Gives the wear on the crash pads in one part of the bouldering hall.
        wall_overhang_angle: Returns how steeply a section of the climbing wall leans.
      asks:
        - "What's the newest problem in {wall_section}?"
        - "latest boulder set on {wall_section}"
      answer: "The newest problem in {wall_section} is {problem_id}."
    - takes: [problem_id]
      gives: [setter]
      as:
        route_author_name: Tells which staff member designed a line in the bouldering hall.
        getProblemSetter: Get the person who set a boulder problem.
        boulder_setter_name: Tells who designed and set a problem on the climbing wall.
      not:
        route_hold_colour: Tells which shade of grips marks a line in the bouldering hall.
        getProblemGrade: Get the difficulty that was given to a boulder problem.
        first_ascent_name: Tells who topped a problem on the climbing wall before anyone else.
      asks:
        - "Who set {problem_id}?"
        - "whose problem is {problem_id}, it's brutal"
      answer: "{problem_id} was set by {setter}."
    - takes: [problem_id]
      gives: [ascent_count]
      as:
        count_boulder_ascents: Count the logged ascents of a boulder problem.
        routeSendTotal: How many times climbers have reported topping a line in the hall.
        problem_ascent_total: How many times a boulder problem has been climbed. Based on logged sends.
      not:
        count_boulder_holds: Count the grips that make up a boulder problem.
        routeBetaVideo: A clip showing climbers one way of topping a line in the hall.
        problem_strip_schedule: How soon a boulder will be taken down. Based on the setting plan.
      asks:
        - "How many people have sent {problem_id}?"
        - "ascents logged on {problem_id}"
      answer: "{problem_id} has {ascent_count} logged ascents."
    - takes: [climber_id, problem_id, attempts]
      gives: [tick_id]
      writes: true
      as:
        log_boulder_ascent: Log that a climber topped a problem after some attempts.
        tickRouteSend: Adds a completed line, with the tries it took, to someone's bouldering diary.
        record_boulder_send: Adds a topped problem to a climber's log, with the attempts it took.
      not:
        log_boulder_injury: Report that a climber got hurt on a problem after some attempts.
        setProjectGoal: Adds an unfinished line to someone's bouldering targets, with a budget of tries.
        cap_comp_attempts: Limits how many goes a climber gets on a problem during a contest.
      asks:
        - "Finally topped {problem_id} after {attempts} tries! Log it for {climber_id}."
        - "{climber_id} sent {problem_id}, {attempts} attempts"
      answer: "I've logged {problem_id} in {attempts} attempts as {tick_id}."
  chains:
    - calls: [newest_boulder_problem, route_author_name]
      ask: "Who set the newest problem in {wall_section}?"
      answer: "{setter} set it; the problem is {problem_id}."
    - calls: [newest_boulder_problem, log_boulder_ascent]
      ask: "I'm {climber_id} and I just did the newest problem in {wall_section} in {attempts} goes. Log it."
      answer: "Your ascent of {problem_id} is logged as {tick_id}."

golf_club:
  values:
    golfer_id: "GF-#####"
    scorecard_id: "SC######"
    gross_strokes: 68..118
    putts: 24..44
    handicap: 2.10..36.00
    course: [Heath Course, Lakeside Nine, Old Links, Pine Loop, Meadow Course]
    tee_ref: "TEE-#####"
  tools:
    - takes: [golfer_id]
      gives: [scorecard_id, course]
      as:
        latest_golf_round: Get the scorecard and course of a golfer's latest round.
        lastOutingOnFairways: Finds a player's most recent card and the layout where it was played.
        golfer_last_round: Returns the most recent scorecard of a golfer. Also names the course played.
      not:
        next_golf_lesson: Get the pro and the topic of a golfer's coming lesson.
        clubsInPlayerBag: Finds the irons and woods that a player was most recently fitted for.
        golfer_trophy_list: Returns the competitions that a golfer has won. Also names the runners-up.
      asks:
        - "What's the card number from {golfer_id}'s last round, and which course?"
        - "latest scorecard and course for {golfer_id}"
      answer: "The last round was card {scorecard_id}, on {course}."
    - takes: [scorecard_id]
      gives: [gross_strokes, putts]
      as:
        round_shot_totals: Sums every hit on a player's card, and separately those made on the greens.
        getScorecardStrokes: Get the gross strokes and the putts on a golf scorecard.
        scorecard_stroke_totals: Total strokes and putts recorded on a golf card.
      not:
        round_marker_signature: Shows which playing partner attested a card, and when they did.
        getScorecardWeather: Get the wind and rain noted on a golf scorecard.
        golf_pace_of_play: Total minutes that the round on a card took.
      asks:
        - "How many strokes and putts on card {scorecard_id}?"
        - "gross and putts, {scorecard_id}"
      answer: "Card {scorecard_id} shows {gross_strokes} strokes with {putts} putts."
    - takes: [golfer_id]
      gives: [handicap]
      as:
        get_golf_handicap: Get a golfer's current handicap index.
        playerStrokeAllowance: Shows the official ability rating that decides how many shots someone receives.
        current_handicap_index: Looks up the official handicap that a golfer plays off.
      not:
        get_golf_dues: Get a golfer's current unpaid subscription.
        playerDrivingAccuracy: Shows how often someone's tee shots land on the fairway.
        handicap_appeal_status: Looks up how far a golfer's protest to the committee has got.
      asks:
        - "What's {golfer_id} playing off?"
        - "handicap for golfer {golfer_id} please"
      answer: "Golfer {golfer_id} has a handicap of {handicap}."
    - takes: [golfer_id, course]
      gives: [tee_ref]
      writes: true
      as:
        book_tee_time: Book a golfer the next free tee time on a course.
        reserveFairwaySlot: Secures a player the earliest available start on a chosen layout.
        reserve_tee_slot: Reserves the earliest available start on a golf course for a player.
      not:
        book_golf_buggy: Hire a golfer an electric cart for a course.
        setHomeLayout: Makes a chosen set of holes the default in a player's profile.
        give_up_tee_slot: Frees the start that a player was holding on a golf course.
      asks:
        - "Get {golfer_id} the next tee time on {course}."
        - "I'd like to play {course} as soon as there's a slot. Golfer {golfer_id}."
      answer: "You have the next tee time on {course}, booking {tee_ref}."
  chains:
    - calls: [latest_golf_round, round_shot_totals]
      ask: "What did {golfer_id} shoot last time out, and with how many putts?"
      answer: "They took {gross_strokes} strokes on {course}, with {putts} putts."
    - calls: [latest_golf_round, book_tee_time]
      ask: "Book me the next tee time on the course I played last. I'm {golfer_id}."
      answer: "You're booked on {course}, reference {tee_ref}."

tennis_ladder:
  values:
    ladder_player: "TN-#####"
    ladder_rank: 10..140
    racket_tag: "RKT-####"
    tension_lbs: 44..62
    string_type: [natural gut, soft polyester, multifilament, synthetic gut, aramid hybrid]
    restring_job: "STR-#####"
  tools:
    - takes: [ladder_player]
      gives: [racket_tag]
      as:
        get_player_racket: Get the tag of the racket that a tennis player has registered.
        proShopFrameOnFile: Shows which frame the club's stringer has on record for a competitor.
        registered_racket_tag: Looks up which racket the tennis club has on record for a player.
      not:
        get_player_partner: Get the person with whom a tennis player has entered the doubles.
        proShopStoreCredit: Shows how much a competitor can still spend at the tennis counter.
        registered_court_bookings: Looks up which sessions the tennis club has reserved for a player.
      asks:
        - "Which racket is on file for {ladder_player}?"
        - "racket tag for player {ladder_player}"
      answer: "Player {ladder_player} has racket {racket_tag}."
    - takes: [ladder_player]
      gives: [ladder_rank]
      as:
        singles_standing: Tells what rung a competitor occupies in the club's challenge table.
        getTennisLadderRank: Get a player's current rank on the tennis ladder.
        tennis_ladder_standing: Position a player holds on the club's tennis ladder. Updated after each match.
      not:
        singles_serve_speed: Tells how fast a competitor's delivery was clocked by the club's radar.
        getTennisLadderRival: Get the next opponent drawn for a player.
        ladder_sets_played: Amount of tennis a player has completed this year. Updated after each match.
      asks:
        - "Where is {ladder_player} on the ladder?"
        - "current tennis rank of {ladder_player}"
      answer: "Player {ladder_player} is ranked {ladder_rank}."
    - takes: [racket_tag]
      gives: [string_type, tension_lbs]
      as:
        last_racket_stringing: Get the string and tension last used on a tennis racket.
        frameSetupHistory: Recalls what material the pro shop most recently wove into a frame, and how tightly.
        racket_string_setup: Shows which string a tennis racket was most recently strung with, and its tension.
      not:
        last_racket_regrip: Get the wrap and size last fitted to a tennis racket's handle.
        frameBalanceSpecs: Recalls what the pro shop found a frame to weigh, and where it balances.
        restring_cost_history: Shows what was paid for each past job on a tennis racket.
      asks:
        - "What string and tension did {racket_tag} get last time?"
        - "last stringing on {racket_tag}"
      answer: "{racket_tag} was strung with {string_type} at {tension_lbs} lbs."
    - takes: [racket_tag, string_type, tension_lbs]
      gives: [restring_job]
      writes: true
      as:
        order_racket_restring: Order a tennis racket restrung with a string at some tension.
        proShopStringingJob: Asks the club's technician to weave fresh material into a frame at given pounds.
        book_restring_job: Has a tennis racket strung afresh with the chosen string and tension.
      not:
        report_racket_breakage: Note that a string at some tension snapped in a tennis racket.
        printFrameSticker: Makes a pro shop label showing the material and pounds in a frame.
        rate_string_feel: Saves a player's verdict on a string and tension in a tennis racket.
      asks:
        - "Restring {racket_tag} with {string_type} at {tension_lbs} lbs."
        - "{racket_tag} needs new strings: {string_type}, {tension_lbs} pounds"
      answer: "{racket_tag} will get {string_type} at {tension_lbs} lbs, job {restring_job}."
  chains:
    - calls: [get_player_racket, last_racket_stringing]
      ask: "What string and tension is in my racket? I'm {ladder_player}."
      answer: "Racket {racket_tag} has {string_type} at {tension_lbs} lbs."
    - calls: [last_racket_stringing, order_racket_restring]
      ask: "Restring {racket_tag} exactly like last time."
      answer: "It will get {string_type} at {tension_lbs} lbs; the job is {restring_job}."
