#!/bin/sh
# Puts the editors that the tests drive under .tools/, or says what is missing.
set -eu

missing() {
    echo "The editor tests need $1" >&2
    exit 1
}

have() {
    command -v "$1" >/dev/null
}

# from_conda_forge PROGRAM VERSION
from_conda_forge() {
    [ -x ".tools/$1/bin/$1" ] && return
    if have micromamba; then
        echo "Installing $1 into .tools/$1"
        rm -rf ".tools/$1"
        micromamba create --yes --quiet --prefix "$PWD/.tools/$1" --channel conda-forge "$1>=$2"
    elif ! have "$1"; then
        missing "$1 $2 or newer on PATH, or micromamba to install it."
    fi
}

from_conda_forge code-server 4.101
from_conda_forge nvim 0.11

if ! have chromium && ! have chromium-browser && ! have google-chrome; then
    if [ "$(id -u)" = 0 ] && have apt-get; then
        echo "Installing Debian's chromium"
        apt-get update -qq
        DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends chromium >/dev/null
    else
        missing "chromium or google-chrome on PATH (on Debian: sudo apt-get install chromium)."
    fi
fi
