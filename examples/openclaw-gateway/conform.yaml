# The whole OpenClaw gateway, unmodified, on conform's Telegram and conform's model. It needs Node.js 24.
# docs/bots.md has the command and the verdict.
platform: telegram
build: [npm, install, --ignore-scripts, --no-audit, --no-fund, --prefer-offline, --no-package-lock]
command: [node, node_modules/openclaw/openclaw.mjs, gateway, run, --port, "${CONFORM_WEBHOOK_PORT}"]
env:
  OPENCLAW_HOME: ${CONFORM_STATE_DIR}
  OPENCLAW_STATE_DIR: ${CONFORM_STATE_DIR}
  OPENCLAW_CONFIG_PATH: ${CONFORM_STATE_DIR}/openclaw.json
  OPENCLAW_DISABLE_BONJOUR: "1"
  OPENCLAW_NO_RESPAWN: "1"
files:
  openclaw.json:
    gateway: {mode: local, bind: loopback}
    update: {checkOnStart: false}
    logging: {file: "${CONFORM_STATE_DIR}/openclaw.log"}
    # Other plugins, and work that no message asks for, would only slow each start.
    plugins: {allow: [telegram], slots: {memory: none}}
    cron: {enabled: false}
    tools: {profile: minimal}
    channels:
      telegram:
        botToken: ${CONFORM_TOKEN}
        apiRoot: ${CONFORM_BASE_URL}
        dmPolicy: open
        allowFrom: ["*"]
        groupPolicy: open
    # By default all direct chats are one conversation, as is right for one user.
    session: {dmScope: per-channel-peer}
    models:
      catalogRefresh: {enabled: false}
      providers:
        conform:
          baseUrl: ${CONFORM_MODEL_URL}
          apiKey: conform
          api: openai-completions
          models: [{id: "${CONFORM_MODEL}", name: conform}]
    agents:
      defaults:
        model: {primary: "conform/${CONFORM_MODEL}"}
        heartbeat: {every: 0m}
        skipBootstrap: true
