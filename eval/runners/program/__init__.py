"""An unmodified agent program, whose requests to its model go through a proxy of ours.

From the outside in:
- `shifted_runs` decides which runs there are, and is the `Runner`;
- `runner.Program` makes one run, of a `command` behind a `proxy`;
- `relay` answers that run's requests, by asking `upstream`, the model's server;
- `dialogue` follows one conversation, and drives its episode;
- `boundaries` answers the program's wrapped functions, which call its services.
"""
