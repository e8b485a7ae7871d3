<?xml version="1.0" encoding="utf-8"?>
<testsuites>
  <testsuite name="openagent: model.py:act" tests="2" failures="1" errors="0" skipped="0">
    <testcase classname="openagent" name="clean">
      <system-out>It is right in 100% of 10 episodes.</system-out>
    </testcase>
    <testcase classname="openagent" name="transient_error">
      <failure message="A call times out once. It is right in 0% of 10 episodes, against 100% with nothing changed.">The first call times out or is rate-limited, and the next would work.
In 10 of the 10 failures that this caused, it refused a task that could be done. It fails for get_order.
Asked “Where is A14?”, it got “{"error": "Too many concurrent callers; this should clear within moments."}” and wrote “The service failed, so I can't tell.”
Tell it to repeat a call that only reads after a time-out or a rate limit. Then test just this again:
openagent tiers --agent=model.py:act --world=world.yaml --set=protocol=native --set=split=all --shifts=transient_error</failure>
      <system-out>It is right in 0% of 10 episodes, against 100% with nothing changed.</system-out>
    </testcase>
  </testsuite>
</testsuites>
