# The hooks check the whole project rather than the changed files: a named file
# is checked even if the settings exclude it, and a change to one config can put another out of step.
- id: mcpconf
  name: Check MCP configs
  description: Checks MCP config files as the tools that read them do.
  entry: mcpconf check
  language: golang
  files: \.(json|jsonc|toml|code-workspace)$
  pass_filenames: false

- id: mcpconf-generate
  name: Generate MCP configs
  description: Rewrites the configs that each "sync" in a .mcpconf.json names, and fails if that changes or creates one.
  entry: mcpconf generate --recursive --fail-if-changed
  language: golang
  files: \.(json|jsonc|toml)$
  pass_filenames: false
