# shellcheck shell=bash

# need COMMAND [PACKAGE...]: installs the system's packages for a command that is missing.
need() {
    local packages=("${@:2}") as_root=()
    command -v "$1" > /dev/null && return
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    if command -v apt-get > /dev/null; then
        "${as_root[@]}" apt-get update
        "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "${packages[@]:-$1}"
    else
        echo "\`$1\` is missing. Install it with your package manager, and run this again." >&2
        return 1
    fi
}
