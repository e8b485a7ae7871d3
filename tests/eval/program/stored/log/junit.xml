<?xml version="1.0" encoding="utf-8"?>
<testsuites>
  <testsuite name="openagent: model.py:act" tests="1" failures="0" errors="0" skipped="0">
    <testcase classname="openagent" name="clean">
      <system-out>It is right in 100% of 5 episodes.</system-out>
    </testcase>
  </testsuite>
</testsuites>
