// Stands in for OpenClaw's sessions. No agent runs, so no chat has one, and SQLite need not start.

export const loadSessionEntry = () => undefined;
export const loadSessionEntryReadOnly = () => undefined;
export const readSessionUpdatedAtCore = () => undefined;
export const updateSessionLastRoute = async () => null;
