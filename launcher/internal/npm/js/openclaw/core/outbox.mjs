// Stands in for OpenClaw's queue of outbound messages. That is conform's here, so a plugin
// that has connected finds nothing to send.

export const drainPendingDeliveries = async () => {};
