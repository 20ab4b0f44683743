# Shared by the scripts in this folder. Everything is installed outside the repository.
set -euo pipefail

REPO=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
export TOOLS=${TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/mcpconf-ci}
mkdir -p "$TOOLS"
export XDG_STATE_HOME=$TOOLS/state # so that no test writes in your own journal

if [ -z "${MCPCONF:-}" ]; then
  MCPCONF=$TOOLS/builds$REPO/mcpconf
  (cd "$REPO" && go build -o "$MCPCONF" ./cmd/mcpconf)
fi
export MCPCONF

# install_once FOLDER COMMAND... runs a command that fills a folder, unless it has done so before. A second caller waits for the first.
install_once() {
  local folder=$1
  shift
  (
    flock 9
    [ "$(cat "$folder/.installed" 2>/dev/null)" = "$*" ] || { "$@" >&2 && echo "$*" >"$folder/.installed"; }
  ) 9>"$folder.lock"
}

# conda_tool NAME VERSION installs a conda-forge package once and prints its bin folder.
conda_tool() {
  local prefix=$TOOLS/$1-$2
  install_once "$prefix" micromamba create -q -y -p "$prefix" -c conda-forge "$1=$2" && echo "$prefix/bin"
}

# npm_tool FOLDER PACKAGE@VERSION... installs npm packages once and prints their bin folder.
npm_tool() {
  local prefix=$TOOLS/$1
  shift
  install_once "$prefix" npm install --prefix "$prefix" --save-exact --no-audit --no-fund --loglevel=error "$@" && echo "$prefix/node_modules/.bin"
}

# debian_packages NAME... installs those that are missing.
debian_packages() {
  (
    flock 9
    dpkg -s "$@" >/dev/null 2>&1 && exit
    apt-get update -qq >&2
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq -o DPkg::Lock::Timeout=600 --no-install-recommends "$@" >/dev/null
  ) 9>"$TOOLS/apt.lock"
}

# isolated SECONDS COMMAND... runs a command with no network but loopback, for at most that long. Whatever it started ends with it.
isolated() {
  debian_packages iproute2
  unshare -rn --pid --kill-child --mount-proc sh -c 'ip link set lo up && timeout --foreground --verbose -k 5 "$@"' sh "$@"
}
