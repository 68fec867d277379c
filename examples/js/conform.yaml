command: ["node", "adapter.mjs"]
