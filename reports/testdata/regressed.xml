<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="pocket on slack" tests="6" failures="4" errors="1" time="3.940">
  <testsuite name="pocket on slack" tests="6" failures="4" errors="1" time="3.940" skipped="1">
    <testcase classname="pocket on slack.conform" name="verdict">
      <failure message="BROKEN delivery.no-duplicate, text is weaker">pocket 1.4.0 on slack  (conform 0.1.0, seed 1)&#xA;  text          none           delivery.no-duplicate is broken&#xA;  proven        text.chunking&#xA;  broken        delivery.reconcile&#xA;  not tested    live.edit&#xA;  not tested    origin, inbound.sender.isBot: its framework gives a handler only the text&#xA;  not declared  cards&#xA;&#xA;An answer was held back for up to 2.5s; a client that waits longer was not seen to give up (see&#xA;--thorough).&#xA;2 cases went wrong beside other accounts, and passed alone. The adapter may share state between&#xA;accounts.&#xA;812 cases in 3.9s, with 530 crashes in 14 kills&#xA;770 passed, 38 failed, 1 known to fail, 3 inconclusive; 40 more skipped&#xA;&#xA;Against the baseline baseline.json&#xA;  new     delivery.no-duplicate fails in 38 cases.&#xA;  weaker  text was exactly-once, and is none.&#xA;&#xA;BROKEN  delivery.no-duplicate, text is weaker</failure>
    </testcase>
    <testcase classname="pocket on slack.gate" name="weaker-guarantee: text">
      <failure message="weaker-guarantee: text">text was exactly-once, and is none.</failure>
    </testcase>
    <testcase classname="pocket on slack.send" name="send/short/direct/close-after@post.u0.a1">
      <failure message="delivery.no-duplicate: The user saw &#34;pong&#34; twice.">FAIL  slack  send/short/direct/close-after@post.u0.a1&#xA;  delivery.no-duplicate: nothing is visible more often than it was asked for&#xA;  The user saw &#34;pong&#34; twice.&#xA;&#xA;        9ms  engine    calls send for i1, unit 0, attempt 1&#xA;  &gt;    14ms  platform  chat.postMessage: posts &#34;pong&#34; as 1798880802.019131; closes the connection&#xA;                       before it answers&#xA;  &gt;  1020ms  platform  chat.postMessage: posts &#34;pong&#34; as 1798880803.350450&#xA;     1h0m1s  engine    marks i1 sent&#xA;&#xA;  The last log lines:&#xA;    retrying &lt;chat.postMessage&gt; in 1s&#xA;&#xA;  Likely cause: the adapter or its SDK retries a request that may have landed.&#xA;  Fix: Turn off retries of writes in the SDK, report sent: maybe when an answer is lost, and never&#xA;       send again what is in landed.&#xA;  Also: receipt.complete: The receipt lacks m1.&#xA;&#xA;  37 more cases fail the same way.&#xA;  Replay: conform replay ./pocket send/short/direct/close-after@post.u0.a1</failure>
      <system-out>Warning: content.card: The card has no fallback text.&#xA;  Likely cause: only blocks are sent.</system-out>
    </testcase>
    <testcase classname="pocket on slack.send" name="send/voice/direct/clean">
      <skipped message="the adapter does not declare attachments.voice"></skipped>
    </testcase>
    <testcase classname="pocket on slack.send" name="send/long/direct/close-after@post.u0.a1">
      <failure message="delivery.no-duplicate: The user saw &#34;pong&#34; twice.">delivery.no-duplicate: The user saw &#34;pong&#34; twice.&#xA;  Likely cause: the adapter or its SDK retries a request that may have landed.&#xA;The simplest case that fails this way is send/short/direct/close-after@post.u0.a1.</failure>
    </testcase>
    <testcase classname="pocket on slack.send" name="send/file/direct/clean">
      <error message="the fake does not model files.remote.add; that is a gap in conform">the fake does not model files.remote.add; that is a gap in conform</error>
    </testcase>
  </testsuite>
</testsuites>
