// An echo bot for Telegram, which stands for the reader's own in the docs.
const api = `${process.env.CONFORM_BASE_URL}/bot${process.env.CONFORM_TOKEN}`;

/** @type {(method: string, fields: object) => Promise<any>} */
const call = async (method, fields) => {
  const request = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(fields) };
  return (await (await fetch(`${api}/${method}`, request)).json()).result;
};

void (async () => {
  for (let offset = 0; ; ) {
    for (const { update_id, message } of await call("getUpdates", { offset, timeout: 20 })) {
      await call("sendMessage", { chat_id: message.chat.id, text: message.text });
      offset = update_id + 1;
    }
  }
})();
