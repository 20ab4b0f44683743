# Uses the Windows program in D:\project, with the profile on C:. Sourced by .ci/windows.
profile=$(realpath "$WINEPREFIX/drive_c/users/$(id -un)")
out=$scratch/out

# exits STATUS ARG... runs mcpconf, and keeps all that it prints in $out.
exits() {
  local status=0
  echo "mcpconf ${*:2}"
  "${wine[@]}" 'D:\tools\mcpconf.exe' "${@:2}" >"$out" 2>&1 </dev/null || status=$?
  [ "$status" = "$1" ] || { cat "$out" && echo "status $status, want $1" && exit 1; }
}
has() { grep -qF -- "$2" "$1" || { cat "$1" && echo "$1 lacks $2" && exit 1; }; }

# A stand-in for npx.cmd. The server names its tool after the arguments that it got.
printf '@"%%~dp0server.exe" %%*\r\n' >../tools/launch.cmd
sed 's/$/\r/' >.mcp.json <<'EOF'
{"mcpServers": {
  "notes": {"comand": "D:\\tools\\launch", "args": ["?a=1&b=2", "x>made.txt"], "env": {"PROBE_TEST_SERVER": "mirror"}}
}}
EOF
exits 1 check
has "$out" '.mcp.json:2:13: error: "comand"'
exits 0 check --fix 'd:\project\.mcp.json'
has .mcp.json '"command"'
has .mcp.json $'}}\r'

exits 0 probe --yes --format json
has "$out" '"name": "[?a=1&b=2 x>made.txt]||D:\\project"'
[ ! -e made.txt ]

exits 0 generate .mcp.json --user --to cursor,claude-desktop
has "$out" 'Created ~/.cursor/mcp.json'
has "$profile/.cursor/mcp.json" '"notes"'
has "$profile/AppData/Roaming/Claude/claude_desktop_config.json" '"notes"'
exits 0 generate .mcp.json --to vscode --out 'C:\elsewhere\mcp.json'
has "$out" 'Created C:/elsewhere/mcp.json'
has "$WINEPREFIX/drive_c/elsewhere/mcp.json" '"notes"'

exits 0 add --user extra -- extra-mcp
exits 0 rename --user extra other
has "$profile/.cursor/mcp.json" '"other"'
exits 0 check --user --local --hints
has "$out" '"extra-mcp" is not on this machine'
exits 0 list --host cursor
has "$out" 'other'
has "$out" '~/.cursor/mcp.json'
exits 0 remove --user other
has "$out" 'Updated ~/.cursor/mcp.json'
exits 0 undo
has "$profile/.cursor/mcp.json" '"other"'
[ -d "$profile/AppData/Local/mcpconf/journal" ]
exits 0 remove --user other

# Claude Code files a project under its drive and path.
echo '{"projects": {
  "C:/project": {"hasTrustDialogAccepted": true, "enabledMcpjsonServers": ["notes"]},
  "d:/project": {"hasTrustDialogAccepted": true, "disabledMcpjsonServers": ["notes"]}
}}' >"$profile/.claude.json"
exits 0 list --host claude-code
has "$out" 'disabledMcpjsonServers'
exits 0 check --local --hints
has "$out" '~/.claude.json'

exits 0 generate .mcp.json --to vscode
exits 0 init --yes --from '.\.mcp.json'
has .mcpconf.json '"from": ".mcp.json"'
exits 0 generate --check
