# Model-written words that belong to no domain, for the dev split.
values:
  name: [Anouk, Bashir, Carmen, Dmitri, Esi, Farid, Greta, Hiro]
  code: "?##-??#"
  count: 21..480
  dish: [paella, ramen, goulash, falafel, risotto, pierogi]
chats:  # the ask, an answer, and what any answer must state
  - ["Good morning! This is {name} speaking. Wish me a good morning too, with my name.", "Good morning, {name}!", "{name}"]
  - ["Compose one sentence congratulating {name} on a new job.", "Congratulations on the new job, {name}!", "{name}"]
  - ["Type out {code} again for me, nothing else.", "{code}", "{code}"]
  - ["Rewrite as a full sentence: locker code {code}", "The locker code is {code}.", "{code}"]
  - ["My novel has {count} pages and 9 chapters. What was the page count I just gave?", "You gave a count of {count} pages.", "{count}"]
  - ["We're having {dish} tonight. Announce dinner to the family in one line, naming the dish.", "Dinner is served, everyone: tonight it's {dish}!", "{dish}"]
  - ["Name the capital of Italy.", "The capital of Italy is Rome.", Rome]
  - ["Berlin is the capital of which country?", "Berlin is the capital of Germany.", Germany]
  - ["A day has how many hours? In digits please.", "A day has 24 hours.", 24]
  - ["Add 40 and 17 for me.", "That makes 57.", 57]
  - ["Which planet is famous for its rings?", "Saturn is famous for its rings.", Saturn]
  - ["Which season follows winter?", "Spring follows winter.", spring]
  - ["A baby cat is called what?", "A baby cat is a kitten.", kitten]
  - ["What's the French for hello?", "The French for hello is bonjour.", bonjour]
  - ["Which fruit is wine made from?", "Wine is made from grapes.", grapes]
  - ["Tell me the plural of mouse, the animal.", "The plural is mice.", mice]
both:
  - "{first} Plus: {second}"
  - "I have two requests. {first} {second}"
  - "- {first}\n- {second}"
follow_ups:
  - "Cheers. {ask}"
  - "Right, and now this: {ask}"
  - "That helps. {ask}"
