# Shared by the scripts in this folder. Everything is installed outside the repository.
set -euo pipefail

REPO=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
export TOOLS=${TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/mcpconf-ci}
# Case files, real configs and drivers for the real hosts, when they lie beside the checkout.
export SHARED=${SHARED:-$(dirname "$REPO")/shared}
mkdir -p "$TOOLS"

if [ -z "${MCPCONF:-}" ]; then
  MCPCONF=$(mktemp -d)/mcpconf
  (cd "$REPO" && go build -o "$MCPCONF" ./cmd/mcpconf)
fi
export MCPCONF

# conda_tool NAME VERSION installs a conda-forge package once and prints its bin folder.
conda_tool() {
  local prefix=$TOOLS/$1-$2
  [ -d "$prefix/conda-meta" ] || micromamba create -q -y -p "$prefix" -c conda-forge "$1=$2" >&2 || return
  echo "$prefix/bin"
}

# npm_tool FOLDER PACKAGE@VERSION... installs npm packages once and prints their bin folder.
npm_tool() {
  local prefix=$TOOLS/$1
  shift
  if [ "$(cat "$prefix/.installed" 2>/dev/null)" != "$*" ]; then
    npm install --prefix "$prefix" --save-exact --no-audit --no-fund --loglevel=error "$@" >&2 || return
    echo "$*" >"$prefix/.installed"
  fi
  echo "$prefix/node_modules/.bin"
}

# debian_packages NAME... installs those that are missing.
debian_packages() {
  dpkg -s "$@" >/dev/null 2>&1 && return
  apt-get update -qq >&2
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}
