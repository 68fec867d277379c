// Serves @nostr-relay/core on a free loopback port, which it prints, until stdin closes.

import { NostrRelay } from "@nostr-relay/core";
import { EventRepositorySqlite } from "@nostr-relay/event-repository-sqlite";
import { Validator } from "@nostr-relay/validator";
import { WebSocketServer } from "ws";

const store = new EventRepositorySqlite();
await store.init();
const relay = new NostrRelay(store, { filterResultCacheTtl: 0, eventHandlingResultCacheTtl: 0 });
const validator = new Validator();

const server = new WebSocketServer({ host: "127.0.0.1", port: 0 }, () => console.log(server.address().port));
server.on("connection", (socket) => {
  relay.handleConnection(socket);
  let turn = Promise.resolve();
  socket.on("message", (frame) => {
    turn = turn
      .then(async () => relay.handleMessage(socket, await validator.validateIncomingMessage(frame)))
      .catch((error) => socket.send(JSON.stringify(["NOTICE", error.message])));
  });
  socket.on("close", () => relay.handleDisconnect(socket));
});
process.stdin.resume().on("end", () => process.exit());
