# Model-written words that belong to no domain, for the test split.
values:
  name: [Ingrid, Joaquin, Keira, Lamar, Mirela, Nikhil, Odile, Pavel, Rania, Soren]
  code: "##?-###?"
  count: 21..480
  plant: [fern, cactus, orchid, basil, lavender, bamboo]
chats:  # the ask, an answer, and what any answer must state
  - ["Hello there, people call me {name}. What did I say my name was?", "You said your name is {name}.", "{name}"]
  - ["I need a one-sentence get-well message addressed to {name}.", "Get well soon, {name}!", "{name}"]
  - ["Introduce my colleague {name} to the room in a few words.", "Everyone, meet my colleague {name}.", "{name}"]
  - ["Copy this exactly, as a test of the chat: {code}", "{code}", "{code}"]
  - ["Pick out the serial from this note: 'left the {code} unit by the door'", "The serial is {code}.", "{code}"]
  - ["Tidy up the grammar: 'there was {count} peoples at the fair'", "There were {count} people at the fair.", "{count}"]
  - ["Of the numbers 3, {count} and 11, which is the greatest?", "The greatest is {count}.", "{count}"]
  - ["I bought a {plant} and a watering can. Which plant did I buy?", "You bought a {plant}.", "{plant}"]
  - ["Do you know the capital of Greece?", "Yes, it is Athens.", Athens]
  - ["In which country is the city of Toronto?", "Toronto is in Canada.", Canada]
  - ["Which city is the capital of the United Kingdom?", "It is London.", London]
  - ["How many degrees are in a right angle?", "A right angle has 90 degrees.", 90]
  - ["A year has roughly how many weeks?", "A year has about 52 weeks.", 52]
  - ["Subtract 15 from 100.", "That leaves 85.", 85]
  - ["double 32 for me", "Double 32 is 64.", 64]
  - ["Which planet is nearest to the sun?", "Mercury is nearest to the sun.", Mercury]
  - ["Which month comes right after March?", "April comes right after March.", April]
  - ["What is the tallest animal on land?", "The giraffe is the tallest.", giraffe]
  - ["What colour is a ripe banana?", "A ripe banana is yellow.", yellow]
  - ["What does a caterpillar turn into?", "It turns into a butterfly.", butterfly]
  - ["Which metal has the symbol Au?", "Au is the symbol of gold.", gold]
  - ["More than one tooth is called what?", "They are called teeth.", teeth]
  - ["What's the Italian word for water?", "The Italian word is acqua.", acqua]
  - ["Name the highest mountain on Earth.", "The highest is Mount Everest.", Everest]
both:
  - "{first} On top of that: {second}"
  - "Could you deal with both of these? {first} {second}"
  - "First: {first}\nSecond: {second}"
  - "{first} Oh, and this too: {second}"
follow_ups:
  - "Much obliged. {ask}"
  - "Good to know. {ask}"
  - "Before I go: {ask}"
  - "Lovely. Something else: {ask}"
