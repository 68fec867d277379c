"""An echo bot for Telegram that answers, and then acknowledges."""

import http.client
import json
import os
import time


def call(method, **fields):
    while True:
        try:
            connection = http.client.HTTPConnection(os.environ["CONFORM_BASE_URL"].removeprefix("http://"))
            path = f"/bot{os.environ['CONFORM_TOKEN']}/{method}"
            connection.request("POST", path, json.dumps(fields), {"Content-Type": "application/json"})
            answer = json.load(connection.getresponse())
        except (OSError, ValueError, http.client.HTTPException):
            answer = {}
        if answer.get("ok") or answer.get("error_code") in (400, 403):
            return answer.get("result")
        time.sleep(answer.get("parameters", {}).get("retry_after", 0.3))


offset = 0
while True:
    for update in call("getUpdates", offset=offset, timeout=30):
        message = update["message"]
        if not message["from"]["is_bot"]:
            thread = message.get("message_thread_id", 0)
            call("sendMessage", chat_id=message["chat"]["id"], message_thread_id=thread, text=message["text"])
        offset = update["update_id"] + 1
