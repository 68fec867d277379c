"""The smallest adapter that conform certifies: plain text to Telegram, with no library."""

import json
import sys
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from typing import Any
from urllib.parse import urlsplit

Json = dict[str, Any]
KINDS = {400: "invalid_payload", 401: "auth", 403: "permission", 429: "rate_limit"}
DESCRIPTIONS = {"not found": "not_found", "upgraded": "not_found", "not enough rights": "permission"}
connections: dict[str, Json] = {}


def failure(message: str, **data: object) -> Json:
    return {"error": {"code": -32000, "message": message, "data": data}}


def send(params: Json) -> Json:
    connection = connections[params["accountId"]]
    url = urlsplit(connection["baseUrl"])
    http = (HTTPSConnection if url.scheme == "https" else HTTPConnection)(url.netloc, timeout=60)
    body = json.dumps({"chat_id": params["message"]["target"]["id"], "text": params["unit"]["payload"]["text"]})
    try:
        http.request("POST", f"/bot{connection['token']}/sendMessage", body, {"Content-Type": "application/json"})
        answer = json.load(http.getresponse())
    except (OSError, HTTPException, ValueError) as error:
        # With no answer, the message may or may not be in the chat. Sending again could double it.
        return failure(type(error).__name__, kind="transient", sent="maybe")
    finally:
        http.close()
    if answer["ok"]:
        return {"result": {"parts": [{"platformMessageId": str(answer["result"]["message_id"])}]}}
    description = answer["description"]
    if answer["error_code"] not in KINDS:
        return failure(description, kind="transient", sent="maybe")
    kind = next((kind for phrase, kind in DESCRIPTIONS.items() if phrase in description), KINDS[answer["error_code"]])
    return failure(description, kind=kind, sent="no", retryAfterMs=answer.get("parameters", {}).get("retry_after", 0) * 1000)


def handle(method: str, params: Json) -> Json:
    if method == "initialize":
        capabilities = {"text": {"maxLength": 4096}, "delivery": {"retryAfter": True}}
        return {"result": {"protocolVersion": 1, "name": "smallest", "platform": "telegram", "capabilities": capabilities}}
    if method == "open":
        connections[params["accountId"]] = params["connection"]
        return {"result": {}}
    if method == "send":
        return send(params)
    return {"error": {"code": -32601, "message": "method not found"}}


for line in sys.stdin.buffer:
    call = json.loads(line)
    if "id" in call:
        print(json.dumps({"jsonrpc": "2.0", "id": call["id"], **handle(call["method"], call["params"])}), flush=True)
