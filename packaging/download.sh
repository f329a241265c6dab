# shellcheck shell=sh
# Gets a release's programs, for the Composer package and for `install`. It needs no more than
# BusyBox or macOS has.

# As a shell does for a program that it cannot find, since 1 and 2 are magesnap's own.
fail() {
    echo "error: $*" >&2
    exit 127
}

# This machine, in npm's words.
platform() {
    echo "$(uname -s)-$(uname -m)" | tr '[:upper:]' '[:lower:]' |
        sed -E 's/^(mingw|msys|cygwin).*-/win32-/; s/(x86_64|amd64)$/x64/; s/aarch64$/arm64/'
}

# listed SUMS: prints the digest and the name of this machine's archive, or fails.
listed() {
    grep -E -- "-$(platform)\.(tar\.gz|zip)\$" "$1"
}

# fetch URL FILE
fetch() {
    if command -v curl >/dev/null; then
        curl --fail --silent --show-error --location --retry 3 --output "$2" --url "$1"
    else
        wget -q -O "$2" -- "$1"
    fi
}

# unpack URL "DIGEST NAME" FOLDER: downloads that archive of the release at URL, and puts its
# programs into FOLDER. Each gets its name only when it is whole, so several may do this at once.
unpack() (
    digest=${2%% *} name=${2##* }
    work=$(mkdir -p "$3" && mktemp -d "$3/download.XXXXXX") || fail "cannot write to $3"
    trap 'rm -rf "$work"' EXIT
    trap 'exit 127' HUP INT TERM
    cd "$work" || exit
    fetch "$1/$name" "$name" ||
        fail "cannot download $1/$name, which needs curl or wget; MAGESNAP_RELEASE_URL can name a mirror"
    found=$(sha256sum "$name" 2>/dev/null || shasum -a 256 "$name")
    [ "${found%% *}" = "$digest" ] || fail "the SHA-256 of $1/$name is ${found%% *}, not $digest"
    case $name in
    *.zip) unzip -q "$name" ;;
    *) tar -xzof "$name" ;;
    esac || fail "cannot unpack $name into $3"
    mv -f ./*/magesnap* ..
)
