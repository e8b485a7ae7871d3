# Model-written domains for the train split.
music_streaming:
  values:
    song_title: [Paper Lanterns Fall, Northbound Static, Velvet Arithmetic, Low Tide Radio, Copper Mornings]
    track_id: "trk_######"
    play_count: 1200..980000
    tempo_bpm: 62..178
    playlist: [Morning Run, Deep Focus, Kitchen Disco, Rainy Sundays, Night Drive]
    entry_id: "ple-??####"
  tools:
    - takes: [song_title]
      gives: [track_id]
      as:
        find_track_by_title: Find the ID of a music track from its title.
        songSearch: Locates a recording in the streaming catalogue by name.
        music_track_lookup: Find the catalogue ID of the music track with a given title.
      not:
        find_lyrics_by_title: Find the words of a music track from its title.
        songChordChart: Shows how to play a named tune on the guitar.
        music_writer_lookup: Get the composer of the song with a given name.
      asks: ["Find the track {song_title} for me.", "track id of '{song_title}'"]
      answer: "{song_title} is track {track_id}."
    - takes: [track_id]
      gives: [play_count]
      as:
        total_listens: How often a recording has been streamed, by everyone.
        get_track_plays: Get the number of plays of a music track.
        trackPlayCount: Number of plays that a music track has had. Counts all listeners.
      not:
        total_downloads: How often a recording has been saved for offline use.
        get_track_likes: Get the number of hearts given to a music track.
        songRunningTime: Number of seconds that a track lasts. Counts the fade too.
      asks: ["How many plays does {track_id} have?", "streams for {track_id}"]
      answer: "{track_id} has been played {play_count} times."
    - takes: [track_id]
      gives: [tempo_bpm]
      as:
        get_track_tempo: Return the tempo of a music track.
        beatsPerMinute: Tells how fast the pulse of a song is.
        audio_tempo_bpm: Tempo of a music track in beats per minute.
      not:
        get_track_key: Return the musical key of a track.
        royaltyPerStream: Tells how much one listen to a song earns.
        audio_loudness_db: Average volume of a song in decibels.
      asks: ["What's the BPM of {track_id}?", "How fast is {track_id}? I want it for running."]
      answer: "{track_id} runs at {tempo_bpm} BPM."
    - takes: [track_id, playlist]
      gives: [entry_id]
      writes: true
      as:
        add_track_to_playlist: Add a music track to a playlist.
        saveSongInMix: Puts a recording at the end of one of the listener's collections.
        playlist_append_track: Add a track to the end of a music playlist.
      not:
        cut_track_from_playlist: Remove a music track from a playlist.
        useSongArtForMix: Makes a recording's sleeve the picture of one of the listener's collections.
        radio_ban_song: Stop a song from being suggested after a playlist ends.
      asks: ["Add {track_id} to {playlist}.", "stick {track_id} on my {playlist} playlist"]
      answer: "{track_id} is now in {playlist} as entry {entry_id}."
  chains:
    - calls: [find_track_by_title, total_listens]
      ask: "How many times has {song_title} been streamed?"
      answer: "{song_title} has {play_count} plays."
    - calls: [find_track_by_title, add_track_to_playlist]
      ask: "Love this song, {song_title}. Put it in {playlist}."
      answer: "I added {song_title} to {playlist} ({entry_id})."

film_rentals:
  values:
    film_title: [The Glass Orchard, Harbour of Crows, Ninth Winter, Saltwater Clocks, A Borrowed Sky]
    film_id: "FLM-#####"
    runtime_min: 78..192
    director: [Agnes Thorwald, Rafael Okimoto, Petra Lindgast, Samir Duclair, Edith Varga-Holt]
    rental_id: "VOD######"
    watchlist_id: "wl_#####"
  tools:
    - takes: [film_title]
      gives: [film_id]
      as:
        find_film_id: Find the catalogue ID of a film by its title.
        movieSearchByName: Matches what a picture is called to its entry in the video store.
        vod_find_film: Search the video catalogue for a film title. Returns the ID.
      not:
        find_film_reviews: Find what critics wrote about a film by its title.
        movieNameAbroad: Translates what a picture is called for foreign releases.
        vod_similar_titles: Suggest other things to watch for fans of a film. Returns ten.
      asks: ["Look up {film_title} in the catalogue.", "film id for {film_title}"]
      answer: "{film_title} has the ID {film_id}."
    - takes: [film_id]
      gives: [runtime_min]
      as:
        movie_length: Says how long a picture lasts from opening to credits.
        get_film_runtime: Get the running time of a film in minutes.
        filmRuntimeMinutes: Running time of a film, given in minutes.
      not:
        movie_age_rating: Says how old a viewer must be to see a picture.
        get_film_resume_point: Get the minute at which the viewer stopped a film.
        rentalWindowHours: How long a hired film stays available.
      asks: ["What length is {film_id}?", "runtime {film_id}"]
      answer: "{film_id} runs for {runtime_min} minutes."
    - takes: [film_id]
      gives: [director]
      as:
        get_film_director: Return the director of a film.
        whoHelmedMovie: Names the filmmaker who called the shots on a picture.
        credits_director: The person credited with directing a film.
      not:
        get_film_composer: Name whoever wrote a movie's score.
        whoStarsInMovie: Names the actor with top billing in a picture.
        credits_producer: The person credited with financing a film.
      asks: ["Who directed {film_id}?", "I'd like to know the director of {film_id}."]
      answer: "{film_id} was directed by {director}."
    - takes: [film_id]
      gives: [rental_id]
      writes: true
      as:
        rent_film: Rent a film to stream for two days.
        hireMovie: Pays for short-term viewing of a picture. The saved card is charged.
        vod_rent_film: Pay to rent a film and stream it for two days.
      not:
        buy_film: Purchase a film to keep for ever.
        giftMovie: Pays for a friend to receive a picture. They are told by email.
        vod_play_trailer: Start the free preview of a film on the television.
      asks: ["Rent {film_id} for tonight.", "I want to hire {film_id}, go ahead and charge me"]
      answer: "{film_id} is ready to watch. Your rental is {rental_id}."
    - takes: [film_id]
      gives: [watchlist_id]
      writes: true
      as:
        bookmark_movie: Keeps a picture among those the viewer means to see later.
        add_to_watchlist: Add a film to the user's watchlist.
        watchlistSaveFilm: Save a film on the user's watchlist to see later.
      not:
        hide_movie: Keeps a picture out of the viewer's recommendations.
        add_to_viewing_history: Mark a film as already seen by the user.
        watchlistDropFilm: Take a film off the list of things to watch.
      asks: ["Save {film_id} for later.", "watchlist {film_id} please"]
      answer: "{film_id} is on your watchlist as {watchlist_id}."
  chains:
    - calls: [find_film_id, movie_length]
      ask: "Can we fit in {film_title} before bed? How long is it?"
      answer: "{film_title} is {runtime_min} minutes long."
    - calls: [find_film_id, rent_film]
      ask: "rent {film_title}"
      answer: "I've rented {film_title} for you, rental {rental_id}."

newsroom:
  values:
    story_slug: [budget-vote-recap, heatwave-warning, transit-strike-talks, cup-final-preview, bakery-fire]
    article_id: "ART-######"
    byline: [Nora Eskildsen, Tariq Bellamy, June Ostrava, Caleb Whitmarsh, Lotte Amadi]
    readers: 800..640000
    section: [Politics, Business, Sport, Culture, Opinion]
    publication_id: "PUB#####?"
  tools:
    - takes: [story_slug]
      gives: [article_id]
      as:
        article_by_slug: Get the ID of the news article with a slug.
        resolveStoryHandle: Turns the newsroom's working name for a piece into its record number.
        cms_article_for_slug: Find which article in the newsroom system has a given slug.
      not:
        photos_by_slug: Get the news pictures that were filed under a slug.
        storyFilingDeadline: Tells when the newsroom expects a piece with some working name.
        cms_wire_matches: Find agency bulletins on the same topic as a slug.
      asks: ["Which article is {story_slug}?", "article id for slug {story_slug}"]
      answer: "{story_slug} is article {article_id}."
    - takes: [article_id]
      gives: [byline]
      as:
        who_wrote_story: Names the journalist behind a piece in the paper.
        get_article_byline: Get the author in the byline of a news article.
        articleAuthor: The author who wrote a news article. Taken from the byline.
      not:
        who_checked_story: Names the subeditor who verified a piece in the paper.
        get_article_headline: Get the title shown above a news article.
        quotedSources: The people whom a reporter cites. Taken from the article's text.
      asks: ["Whose byline is on {article_id}?", "who wrote {article_id}"]
      answer: "{article_id} was written by {byline}."
    - takes: [article_id]
      gives: [readers]
      as:
        count_article_readers: Count the people who have read a news article.
        storyAudienceSize: Reports how many unique visitors opened a piece on the paper's site.
        article_unique_readers: Number of unique people who have read a news article.
      not:
        count_article_comments: Tally the responses posted under a news piece.
        storyScrollDepth: Reports how far down visitors get in a piece on the paper's site.
        paywall_signups: Number of subscriptions that a news item has brought in.
      asks: ["How many people read {article_id}?", "Readership of {article_id} so far?"]
      answer: "{article_id} has had {readers} readers."
    - takes: [article_id, section]
      gives: [publication_id]
      writes: true
      as:
        publish_article: Publish a news article in a section of the site.
        pushStoryLive: Makes a finished piece public on one of the paper's pages.
        cms_publish_to_section: Publish an article live in a section. The site shows it at once.
      not:
        unpublish_article: Take a news article down from a section of the site.
        pitchStoryToDesk: Offers a draft piece to the editor of one of the paper's pages.
        cms_apply_house_style: Reformat an article to a section's rules. It stays a draft.
      asks: ["{article_id} is cleared, run it in {section}.", "publish {article_id} under {section}"]
      answer: "{article_id} is live in {section} as {publication_id}."
  chains:
    - calls: [article_by_slug, count_article_readers]
      ask: "How many readers did {story_slug} get?"
      answer: "It reached {readers} readers."
    - calls: [article_by_slug, publish_article]
      ask: "Put {story_slug} live in {section}, please."
      answer: "Article {article_id} is published in {section}, reference {publication_id}."

book_publishing:
  values:
    isbn: "979-#-####-####-#"
    contract_no: "AC-#####"
    royalty_pct: 10..25
    book_title: [The Salt Ledger, Moths in April, A Quiet Engine, Winter Cartographer, Bread and Thunder]
    print_run: 500..20000
    print_order: "PRN-??###"
  tools:
    - takes: [isbn]
      gives: [contract_no]
      as:
        get_book_contract: Get the author contract under which a book is published.
        titleRightsAgreement: Identifies the deal between writer and publishing house for a title.
        author_contract_by_isbn: Find the number of the publisher's contract with a book's author.
      not:
        get_book_imprint: Get the label under which a book is published.
        titleJacketDesigner: Identifies the artist whom the publishing house hired for a cover.
        page_extent_by_isbn: Find the number of pages in one of the publisher's books.
      asks: ["Which contract covers ISBN {isbn}?", "author contract for {isbn}"]
      answer: "ISBN {isbn} falls under contract {contract_no}."
    - takes: [contract_no]
      gives: [royalty_pct]
      as:
        writer_share_of_sales: What cut of each copy goes to the writer under a publishing deal.
        get_royalty_rate: Get the royalty rate in an author's book contract.
        contractRoyaltyPercent: Royalty percentage that an author earns. Read from the book contract.
      not:
        writer_free_copies: How many complimentary books a publishing deal gives the writer.
        get_author_advance: Get the sum paid up front in an author's book contract.
        contractAgentPercent: Commission that the literary agency keeps. Read from the contract.
      asks: ["What royalty does {contract_no} pay?", "Royalty rate in contract {contract_no}, please."]
      answer: "Contract {contract_no} pays a royalty of {royalty_pct}%."
    - takes: [book_title]
      gives: [isbn]
      as:
        isbn_for_book_title: Get the ISBN of one of the publisher's books by title.
        editionNumberSearch: Gives the thirteen-digit trade identifier of a named work on our list.
        find_book_isbn: Find the ISBN of a book on the publisher's list. Takes its title.
      not:
        blurb_for_book_title: Get the back cover text of one of the publisher's books.
        editionLifetimeSales: Gives the number of copies that a named work has sold.
        find_acquiring_editor: Find who at the publisher signed a book. Takes its title.
      asks: ["What's the ISBN of {book_title}?", "isbn {book_title}"]
      answer: "{book_title} has the ISBN {isbn}."
    - takes: [isbn, print_run]
      gives: [print_order]
      writes: true
      as:
        order_book_reprint: Order a reprint of a book in a given quantity.
        commissionNewImpression: Has the press produce more copies of an edition.
        reprint_order_create: Order a quantity of copies of a book from the printer.
      not:
        remainder_book_stock: Sell a given quantity of a book off cheaply.
        allocateReviewCopies: Has the publicist set some of an edition aside for critics.
        reprint_alert_create: Warn the publisher when a book's stock falls to some level.
      asks: ["Reprint {isbn}, {print_run} copies.", "We need another {print_run} of {isbn} printed."]
      answer: "{print_run} copies of {isbn} are ordered under {print_order}."
  chains:
    - calls: [get_book_contract, writer_share_of_sales]
      ask: "What royalty does the author of {isbn} get?"
      answer: "{royalty_pct}%, under contract {contract_no}."
    - calls: [isbn_for_book_title, order_book_reprint]
      ask: "{book_title} is selling out. Print {print_run} more."
      answer: "I ordered {print_run} copies of {isbn}, print order {print_order}."

multiplayer_game:
  values:
    gamertag: [FrostMoth77, quietAnvil, PixelHeron, Lady_Brambles, zeroKelp]
    guild_id: "GLD-####"
    guild_members: 12..250
    skill_rating: 640..2950
    recruit: [EmberVole, tinyGolem42, MossKnight, Captain_Fig, nullOtter]
    invite_id: "inv_??####"
    mute_hours: 2..72
    sanction_id: "MOD-#####"
  tools:
    - takes: [gamertag]
      gives: [guild_id]
      as:
        get_player_guild: Get the guild that a player belongs to in the game.
        clanOfGamer: Tells which online band of adventurers someone has joined.
        player_guild_lookup: Find the guild in the game of which a player is a member.
      not:
        get_player_class: Show what kind of hero someone uses in the game.
        friendsOfGamer: Tells whom someone has added as online companions.
        guild_ban_lookup: Find the clans from which a player was thrown out.
      asks: ["What guild is {gamertag} in?", "{gamertag}'s clan?"]
      answer: "{gamertag} is in guild {guild_id}."
    - takes: [guild_id]
      gives: [guild_members]
      as:
        clan_roster_size: How many gamers make up an online clan.
        count_guild_members: Count the players who belong to a guild in the game.
        guildMemberTotal: Total number of players in a guild. Offline ones are included.
      not:
        clan_treasury_gold: How much coin an online clan has in its vault.
        count_guild_raids: Count the dungeons that a guild has cleared in the game.
        entryLevelRequired: Lowest level at which players may join a guild. Set by its leader.
      asks: ["How big is guild {guild_id}?", "member count {guild_id}"]
      answer: "Guild {guild_id} has {guild_members} members."
    - takes: [gamertag]
      gives: [skill_rating]
      as:
        get_player_rating: Return a player's skill rating in ranked matches.
        matchmakingScore: The number by which the game pairs someone with equally strong opponents.
        ranked_skill_rating: Current matchmaking rating of a player in the ranked game.
      not:
        get_player_playtime: Return the hours a player has spent in ranked matches.
        sportsmanshipScore: The mark that opponents gave someone for good manners in the game.
        ranked_season_rewards: Prizes that a player unlocked in the last competitive season.
      asks: ["What's {gamertag}'s MMR?", "How good is {gamertag}? Give me the skill rating."]
      answer: "{gamertag} is rated {skill_rating}."
    - takes: [guild_id, recruit]
      gives: [invite_id]
      writes: true
      as:
        invite_to_guild: Invite a player to join a guild in the game.
        recruitForClan: Offers a gamer a place on an online clan's roster.
        guild_send_invite: Invite a player to become a member of a guild.
      not:
        kick_from_guild: Remove a player from a guild in the game.
        promoteInClan: Makes a gamer one of an online clan's officers.
        vault_send_gift: Send a player an item from a guild's store.
      asks: ["Invite {recruit} to {guild_id}.", "can you get {recruit} an invite for guild {guild_id}"]
      answer: "{recruit} has been invited to {guild_id} ({invite_id})."
    - takes: [gamertag, mute_hours]
      gives: [sanction_id]
      writes: true
      as:
        silence_gamer: Bars someone from talking in matches for a while. They can still play.
        mute_player_chat: Mute a player in the game chat for some hours.
        moderationMuteChat: Mute a player's chat for a number of hours.
      not:
        boost_gamer: Doubles the experience someone earns for a while. They are notified.
        purge_player_chat: Delete what a player wrote in the game over the last hours.
        parentalDailyCap: Limit a young player to a number of hours each day.
      asks: ["{gamertag} is spamming chat. Mute for {mute_hours} hours.", "{mute_hours} hour mute on {gamertag}"]
      answer: "{gamertag} is muted for {mute_hours} hours, sanction {sanction_id}."
  chains:
    - calls: [get_player_guild, clan_roster_size]
      ask: "How many people are in the same guild as {gamertag}, all told?"
      answer: "Guild {guild_id} has {guild_members} members."
    - calls: [get_player_guild, invite_to_guild]
      ask: "I'm {gamertag}. Invite {recruit} to my guild."
      answer: "Invitation {invite_id} to {guild_id} went to {recruit}."

podcast_hosting:
  values:
    show_name: [Small Hours Science, The Crumb Report, Offside Again, Ledger and Lore, Tape Hiss]
    episode_id: "ep-#####"
    downloads: 310..94000
    sponsor: [Nimbus Mattresses, Oakhollow Coffee, Ferro Bikes, Quillpad Notes, Sunward Snacks]
    transcript_job: "tx_??####"
  tools:
    - takes: [show_name]
      gives: [episode_id]
      as:
        latest_podcast_episode: Get the most recent episode of a podcast.
        newestInFeed: Returns the last instalment that an audio show released.
        podcast_last_episode: Find the ID of a podcast's most recent episode.
      not:
        top_podcast_episode: Get the most popular episode of a podcast.
        nextInFeed: Returns the instalment that an audio show has scheduled.
        show_latest_review: Find the last thing a listener wrote about a podcast.
      asks: ["What's the newest episode of {show_name}?", "latest ep id {show_name}"]
      answer: "The latest episode of {show_name} is {episode_id}."
    - takes: [episode_id]
      gives: [downloads]
      as:
        audio_fetch_total: How many times listeners' apps have pulled an instalment of a show.
        get_episode_downloads: Get the download count of a podcast episode.
        episodeDownloadStats: Number of times a podcast episode was downloaded. Bots are filtered out.
      not:
        audio_file_bitrate: How finely an instalment of a show is encoded for listeners' apps.
        get_episode_chapters: Get the segment markers of a podcast episode.
        listenerDropOffStats: Minute at which most people quit an episode. Skips are filtered out.
      asks: ["How many downloads has {episode_id} had?", "download numbers for {episode_id}"]
      answer: "{episode_id} has {downloads} downloads."
    - takes: [episode_id]
      gives: [sponsor]
      as:
        get_episode_sponsor: Name the sponsor of a podcast episode.
        adReadBrand: Tells which advertiser paid for the plug in an audio show's instalment.
        podcast_sponsor_lookup: The advertiser that sponsors a given podcast episode.
      not:
        get_episode_guest: Tell who was interviewed in one podcast instalment.
        adBreakPosition: Tells at what point an audio show's instalment pauses for the plug.
        theme_music_lookup: The tune that opens a given podcast episode.
      asks: ["Who sponsored {episode_id}?", "Which advertiser is on episode {episode_id}?"]
      answer: "{episode_id} is sponsored by {sponsor}."
    - takes: [episode_id]
      gives: [transcript_job]
      writes: true
      as:
        transcribe_episode: Start a transcript of a podcast episode.
        speechToTextJob: Has everything said in an audio show's instalment written out.
        episode_create_transcript: Generate a transcript of what is said in a podcast episode.
      not:
        denoise_episode: Start removing background hiss from a podcast episode.
        dubbingJob: Has an audio show's instalment voiced in another language.
        promo_create_clip: Generate a short video teaser from a podcast episode.
      asks: ["Get {episode_id} transcribed.", "I need a transcript made of {episode_id}"]
      answer: "Transcription of {episode_id} has started as {transcript_job}."
  chains:
    - calls: [latest_podcast_episode, audio_fetch_total]
      ask: "How is the newest {show_name} doing for downloads?"
      answer: "Episode {episode_id} has {downloads} downloads."
    - calls: [latest_podcast_episode, transcribe_episode]
      ask: "Transcribe the most recent episode of {show_name}."
      answer: "{episode_id} is being transcribed in job {transcript_job}."

stock_photos:
  values:
    image_id: "IMG-#######"
    photographer_id: "PH-####?"
    portfolio_size: 45..8600
    usage: [web banner, print advert, book cover, social post, product packaging]
    licence_no: "LIC-######"
  tools:
    - takes: [image_id]
      gives: [photographer_id]
      as:
        get_image_photographer: Get the photographer who took a stock image.
        shotBy: Identifies the contributor behind a picture in the agency's archive.
        stock_photo_photographer: Returns the photographer who took a stock photo. Gives their ID.
      not:
        get_image_camera: Show which camera body a stock picture was made with.
        posedBy: Identifies the model who appears in one of the agency's pictures.
        stock_keyword_tags: Returns the search terms of a photo. Its contributor chose them.
      asks: ["Who shot {image_id}?", "photographer of {image_id}"]
      answer: "{image_id} was taken by {photographer_id}."
    - takes: [photographer_id]
      gives: [portfolio_size]
      as:
        contributor_catalogue_size: How many pictures one contributor offers through the agency.
        count_photographer_images: Count the stock images that a photographer has on sale.
        photographerImageTotal: Total of stock images that a photographer offers for sale.
      not:
        contributor_earnings: How much one contributor has made through the agency.
        count_rejected_images: Count the uploads from a photographer that reviewers refused.
        photographerSpeciality: Subject on which a stock artist mostly works.
      asks: ["How many images does {photographer_id} have up?", "Size of {photographer_id}'s portfolio?"]
      answer: "{photographer_id} has {portfolio_size} images on sale."
    - takes: [photographer_id]
      gives: [image_id]
      as:
        photographer_bestseller: Return the best-selling stock image of a photographer.
        mostLicensedShot: Says which of a contributor's pictures the agency's clients buy most often.
        top_selling_photo: The stock photo by a photographer that has sold most.
      not:
        photographer_newest: Return the most recently uploaded stock image of a photographer.
        mostLoyalClient: Says which of the agency's customers buys from a contributor most often.
        top_search_term: The keyword that brings most visitors to a photographer's page.
      asks: ["Which picture by {photographer_id} sells best?", "bestseller of {photographer_id}"]
      answer: "The best seller of {photographer_id} is {image_id}."
    - takes: [image_id, usage]
      gives: [licence_no]
      writes: true
      as:
        license_stock_image: Buy a licence to use a stock image for a purpose.
        acquirePictureRights: Obtains the agency's paid permission to reproduce a shot. Covers one medium.
        image_license_purchase: Buy the right to use a stock image in a stated way.
      not:
        crop_stock_image: Trim a preview of a stock image to suit a purpose.
        reportPictureMisuse: Tells the agency that a shot was reproduced without permission. Names the medium.
        photo_restrict_use: As its owner, forbid buyers to use a photo in a stated way.
      asks: ["License {image_id} for a {usage}.", "we want to use {image_id} on a {usage}, buy the rights"]
      answer: "{image_id} is licensed for a {usage} under {licence_no}."
  chains:
    - calls: [get_image_photographer, contributor_catalogue_size]
      ask: "I love {image_id}. How many pictures does its photographer have on sale?"
      answer: "{photographer_id} offers {portfolio_size} images."
    - calls: [photographer_bestseller, license_stock_image]
      ask: "Buy a {usage} licence for the best-selling picture by {photographer_id}."
      answer: "I licensed {image_id}; the licence is {licence_no}."
