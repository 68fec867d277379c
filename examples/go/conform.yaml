# With no command, conform builds the main package in this folder.
# GOWORK lets it build inside a workspace that does not list it.
env: {GOWORK: "off"}
