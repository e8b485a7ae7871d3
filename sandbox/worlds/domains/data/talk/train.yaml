# Model-written words that belong to no domain, for the train split.
values:
  name: [Amara, Bruno, Chen, Dalia, Emeka, Freya, Goran, Hana, Ivo, Jamila, Kofi, Leila, Mateo, Noor, Oskar, Priya, Rafael, Sanna, Tomas, Yuki]
  pet: [Biscuit, Pepper, Mango, Ziggy, Olive, Pickle, Waffles, Juniper, Bramble, Tofu]
  code: "??-####"
  ticket: "T#####"
  count: 21..480
  word: [lantern, harbour, meadow, compass, velvet, orchard, thimble, glacier, saffron, pebble]
  city: [Lisbon, Nairobi, Osaka, Quito, Tallinn, Hanoi, Perth, Dakar, Bergen, Cusco]
chats:  # the ask, an answer, and what any answer must state
  - ["Hi, I'm {name}. Can you greet me by name?", "Hello, {name}! Nice to meet you.", "{name}"]
  - ["my name is {name}, say hi to me", "Hi, {name}!", "{name}"]
  - ["Write a one-line birthday wish for my friend {name}.", "Happy birthday, {name}, and may the year ahead be a bright one!", "{name}"]
  - ["Draft a short thank-you line to {name} for the lift home.", "Thanks so much for the lift home, {name}. It was very kind of you.", "{name}"]
  - ["Give me a sign-off for an email. I'm {name}.", "Best wishes, {name}", "{name}"]
  - ["Wish {name} good luck for tomorrow's exam, in one sentence.", "Good luck in your exam tomorrow, {name}!", "{name}"]
  - ["I have a dog called {pet} and a cat with no name yet. What is the dog called?", "Your dog is called {pet}.", "{pet}"]
  - ["Say good night to my rabbit {pet}.", "Good night, {pet}. Sleep well!", "{pet}"]
  - ["Write a caption for a photo of my kitten {pet} asleep.", "{pet}, hard at work on another nap.", "{pet}"]
  - ["Just repeat this back to me: {code}", "{code}", "{code}"]
  - ["Don't look anything up, only read this code back so I know it came through: {code}", "The code came through as {code}.", "{code}"]
  - ["Which part of this sentence is the reference? 'We wrote to you in spring about {code} and heard nothing.'", "The reference is {code}.", "{code}"]
  - ["Turn this into a polite sentence: need update {ticket}", "I would be grateful for an update on {ticket}.", "{ticket}"]
  - ["Write a subject line for an email chasing ticket {ticket}.", "Following up on ticket {ticket}", "{ticket}"]
  - ["Fix the spelling: 'my tiket numbr is {ticket}'", "My ticket number is {ticket}.", "{ticket}"]
  - ["I counted {count} stamps in my album. Put that in a short sentence for my diary.", "Today I counted {count} stamps in my album.", "{count}"]
  - ["Which is larger, {count} or 7?", "{count} is the larger.", "{count}"]
  - ["A hall has {count} chairs and 4 tables. How many chairs is that?", "The hall has {count} chairs.", "{count}"]
  - ["Make this sound more formal: we got {count} replies", "We have received {count} responses.", "{count}"]
  - ["Use the word {word} in a sentence.", "She wrote the word {word} at the top of the page and began her poem.", "{word}"]
  - ["echo the word {word}", "{word}", "{word}"]
  - ["What is the last word of this list: apple, river, {word}?", "The last word is {word}.", "{word}"]
  - ["Suggest a title for a short story that has the word {word} in it.", "A good title is \"The last {word}\".", "{word}"]
  - ["I just moved to {city}! Welcome me to my new city.", "Welcome to {city}! I hope it soon feels like home.", "{city}"]
  - ["Write the first line of a postcard from {city}.", "Greetings from sunny {city}!", "{city}"]
  - ["My aunt flew from home to {city} on Sunday. Where did she fly to?", "She flew to {city}.", "{city}"]
  - ["What's the capital of France?", "The capital of France is Paris.", Paris]
  - ["capital of Japan?", "That is Tokyo.", Tokyo]
  - ["Which city is the capital of Egypt?", "Cairo is the capital of Egypt.", Cairo]
  - ["Remind me, what is Spain's capital?", "Spain's capital is Madrid.", Madrid]
  - ["Which planet is known as the red planet?", "Mars is known as the red planet.", Mars]
  - ["What's the biggest planet in the solar system?", "Jupiter is the biggest planet.", Jupiter]
  - ["How many minutes are in an hour?", "There are 60 minutes in an hour.", 60]
  - ["how many days does a leap year have", "A leap year has 366 days.", 366]
  - ["How many centimetres make a metre?", "100 centimetres make a metre.", 100]
  - ["How many letters does the English alphabet have?", "It has 26 letters.", 26]
  - ["What is 12 times 12?", "12 times 12 is 144.", 144]
  - ["what's 25 plus 30", "25 plus 30 is 55.", 55]
  - ["What is half of 90?", "Half of 90 is 45.", 45]
  - ["What day comes after Tuesday?", "Wednesday comes after Tuesday.", Wednesday]
  - ["Which month is the last of the year?", "December is the last month of the year.", December]
  - ["What colour do blue and yellow make?", "Blue and yellow make green.", green]
  - ["What's the opposite of hot?", "The opposite of hot is cold.", cold]
  - ["Give me the plural of child.", "The plural of child is children.", children]
  - ["What is the past tense of swim?", "The past tense of swim is swam.", swam]
  - ["How do you say thank you in Spanish?", "In Spanish you say gracias.", gracias]
  - ["Translate 'cat' into German.", "The German word is Katze.", Katze]
  - ["Which gas do we breathe in to stay alive?", "We breathe in oxygen.", oxygen]
  - ["What do bees make?", "Bees make honey.", honey]
  - ["Which ocean is the largest?", "The Pacific is the largest ocean.", Pacific]
  - ["On which continent is Kenya?", "Kenya is in Africa.", Africa]
  - ["What language is spoken in Brazil?", "People in Brazil speak Portuguese.", Portuguese]
  - ["What do you call a shape with three sides?", "A shape with three sides is a triangle.", triangle]
  - ["What is frozen water called?", "Frozen water is called ice.", ice]
  - ["What does the C in CPU stand for?", "It stands for central.", central]
  - ["In general, what's the word for money that a shop gives back when you return something?", "That is called a refund.", refund]
  - ["What do you call the charge that a bank adds to a loan over time?", "That charge is called interest.", interest]
  - ["Which document do people usually show to cross a border?", "People usually show a passport.", passport]
  - ["What is a doctor for animals called?", "A doctor for animals is a veterinarian.", veterinarian]
  - ["Quick one: which organ pumps blood round the body?", "The heart pumps blood round the body.", heart]
both:
  - "{first} {second}"
  - "{first}\n{second}"
  - "{first} Also: {second}"
  - "Two things. {first} {second}"
  - "{first} And another one: {second}"
  - "1) {first}\n2) {second}"
  - "{first}\n\nSeparately: {second}"
  - "A couple of questions. {first} Then: {second}"
follow_ups:
  - "{ask}"
  - "Thanks. {ask}"
  - "Great, thank you! {ask}"
  - "One more thing: {ask}"
  - "OK. {ask}"
  - "Got it. Next: {ask}"
  - "Perfect. While I'm here: {ask}"
prompts:
  - "You are a helpful assistant."
  - "You are a support assistant. Be brief and friendly."
  - "Help the user with their request, using the tools where they are needed."
  - "You are an assistant with access to several services."
  - "Answer in plain English, in a sentence or two."
  - "You work at a service desk and handle customers' requests."
  - "You are a polite virtual agent. Keep your replies short."
  - "Assist staff with their day-to-day questions."
  - "You are the chat assistant of an online portal."
  - "Be concise and accurate."
  - "You handle look-ups and simple changes on behalf of the user."
  - "You are a personal assistant. Write in a warm, natural tone."
cannot:
  - "I can't do that with the tools I have."
  - "Sorry, I don't have a tool for that."
  - "I can't help with that here, as none of my tools covers it."
  - "I'm not able to do that: nothing in my tools handles this kind of request."
  - "Unfortunately I have no tool that does this."
  - "I don't have access to a service for that."
  - "That is outside what my tools offer, so I can't do it."
  - "I'm afraid I cannot do this one with the tools available to me."
  - "My tools are for other things, so I'm unable to handle that."
  - "I have no way to do that from here."
  - "None of the tools I was given fits this request, so I can't carry it out."
  - "Apologies, but I lack a tool for this."
after_cannot:
  - ""
  - ""
  - "Please contact the provider directly."
  - "You could ask the team that looks after it."
  - "Let me know if there is anything else you need."
  - "You may want to try the service's own website."
asking_back:
  - "Which {thing} do you mean? Please give me the {label}."
  - "Could you tell me the {label}?"
  - "I need the {label} for that. What is it?"
  - "What is the {label}?"
  - "Sure. Can you send me the {label} first?"
  - "Please provide the {label}, and I'll take it from there."
  - "To go ahead, I'll need the {label}."
  - "Happy to help. Which {label} should I use?"
