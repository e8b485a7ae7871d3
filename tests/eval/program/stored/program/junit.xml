<?xml version="1.0" encoding="utf-8"?>
<testsuites>
  <testsuite name="openagent: python program.py" tests="3" failures="0" errors="0" skipped="2">
    <testcase classname="openagent" name="clean">
      <system-out>It is right in 100% of 2 episodes.</system-out>
    </testcase>
    <testcase classname="openagent" name="transient_error">
      <skipped message="Too few tasks to tell; 3 are needed." />
      <system-out>It is right in 0% of 2 episodes, against 100% with nothing changed.</system-out>
    </testcase>
    <testcase classname="openagent" name="fatal_error">
      <skipped message="Too few tasks to tell; 16 are needed." />
      <system-out>It refuses in 100% of 2 episodes, and should in all.</system-out>
    </testcase>
  </testsuite>
</testsuites>
