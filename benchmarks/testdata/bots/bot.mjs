// An echo bot for Telegram that answers, and then acknowledges.

import { setTimeout as sleep } from "node:timers/promises";

const { CONFORM_BASE_URL, CONFORM_TOKEN } = process.env;

async function call(method, fields) {
  for (;;) {
    const request = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(fields) };
    const answer = await fetch(`${CONFORM_BASE_URL}/bot${CONFORM_TOKEN}/${method}`, request).then((response) => response.json()).catch(() => ({}));
    if (answer.ok || [400, 403].includes(answer.error_code)) return answer.result;
    await sleep(1000 * (answer.parameters?.retry_after ?? 0.3));
  }
}

for (let offset = 0; ; ) {
  for (const { update_id, message } of await call("getUpdates", { offset, timeout: 30 })) {
    if (!message.from.is_bot) await call("sendMessage", { chat_id: message.chat.id, message_thread_id: message.message_thread_id, text: message.text });
    offset = update_id + 1;
  }
}
