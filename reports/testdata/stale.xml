<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="pocket on slack" tests="6" failures="3" errors="0" time="3.940">
  <testsuite name="pocket on slack" tests="6" failures="3" errors="0" time="3.940" skipped="1">
    <testcase classname="pocket on slack.conform" name="verdict">
      <failure message="BROKEN the baseline is out of date">pocket 1.4.0 on slack  (conform 0.1.0, seed 1)&#xA;  text          exactly-once   a send whose answer is lost is looked up, and sent again only if it&#xA;                               is not there&#xA;  media         at-most-once   a send whose answer is lost is parked for an operator: Slack has no&#xA;                               idempotency key, and a file cannot carry a key to find it by&#xA;  voice         at-most-once   as for media&#xA;  proven        text.chunking, delivery.reconcile&#xA;  not tested    live.edit&#xA;  not tested    origin, inbound.sender.isBot: its framework gives a handler only the text&#xA;  not declared  cards&#xA;&#xA;An answer was held back for up to 2.5s; a client that waits longer was not seen to give up (see&#xA;--thorough).&#xA;812 cases in 3.9s, with 530 crashes in 14 kills&#xA;812 passed, 38 known to fail; 40 more skipped&#xA;&#xA;Required: text=at-most-once&#xA;Against the baseline baseline.json&#xA;  mended  receipt.complete no longer fails for a dropped part.&#xA;  mended  receipt.complete no longer fails for a file.&#xA;  gained  cards is now proven.&#xA;  To accept this: conform run ./pocket --baseline baseline.json --update-baseline&#xA;&#xA;BROKEN  the baseline is out of date</failure>
    </testcase>
    <testcase classname="pocket on slack.gate" name="mended: receipt.complete">
      <failure message="mended: receipt.complete">receipt.complete no longer fails for a dropped part.&#xA;To accept this: conform run ./pocket --baseline baseline.json --update-baseline</failure>
    </testcase>
    <testcase classname="pocket on slack.gate" name="mended: receipt.complete (2)">
      <failure message="mended: receipt.complete">receipt.complete no longer fails for a file.&#xA;To accept this: conform run ./pocket --baseline baseline.json --update-baseline</failure>
    </testcase>
    <testcase classname="pocket on slack.gate" name="gain: cards">
      <system-out>cards is now proven.&#xA;To accept this: conform run ./pocket --baseline baseline.json --update-baseline</system-out>
    </testcase>
    <testcase classname="pocket on slack.send" name="send/short/direct/clean"></testcase>
    <testcase classname="pocket on slack.send" name="send/short/direct/close-after@post.u0.a1">
      <skipped message="known to break delivery.no-duplicate: the SDK retries until version 3">KNOWN  delivery.no-duplicate  38 cases&#xA;  Likely cause: the adapter or its SDK retries a request that may have landed.&#xA;  Reason: the SDK retries until version 3&#xA;  Replay: conform replay ./pocket send/short/direct/close-after@post.u0.a1</skipped>
    </testcase>
  </testsuite>
</testsuites>
