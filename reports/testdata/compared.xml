<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="pocket on slack" tests="3" failures="2" errors="0" time="0.080">
  <testsuite name="pocket on slack" tests="3" failures="2" errors="0" time="0.080" skipped="0">
    <testcase classname="pocket on slack.conform" name="verdict">
      <failure message="BROKEN receipts">The answer, in a sentence.&#xA;&#xA;pocket on slack  (conform 0.1.0, seed 1)&#xA;  text          not-shown      no case that ran lost the answer to such a send&#xA;&#xA;1 case in 0.1s&#xA;1 passed&#xA;BROKEN  receipts</failure>
    </testcase>
    <testcase classname="pocket on slack.parity" name="requests">
      <system-out>MET  1. requests&#xA;  both paths make the same requests.&#xA;  40 cases were compared.</system-out>
    </testcase>
    <testcase classname="pocket on slack.parity" name="receipts">
      <failure message="unmet: receipts">UNMET  2. receipts&#xA;  both paths give the same receipt.&#xA;  40 cases were compared.&#xA;&#xA;  send/long/direct&#xA;  The receipt lacks a part.&#xA;&#xA;    direct                                         | durable&#xA;    ---------------------------------------------- | ----------------------------------------------&#xA;    m1                                             | m1&#xA;    m2                                             |&#xA;&#xA;  Fix: Return every part.&#xA;  2 more cases differ the same way.</failure>
    </testcase>
  </testsuite>
</testsuites>
