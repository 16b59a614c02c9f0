# shellcheck shell=bash
# What the script tests share. Each gets the program's path, and works in a scratch folder.
set -uo pipefail

# shellcheck disable=SC2034
islet=$1
scratch=$(mktemp -d)
cd "$scratch" || exit 1
unset DISPLAY WAYLAND_DISPLAY
export XDG_STATE_HOME=$scratch/state XDG_CONFIG_HOME=$scratch/config XDG_RUNTIME_DIR=$scratch
passed=0
failed=0

clean_up() {
    local job
    for job in $(jobs -p); do kill "$job" 2>/dev/null; done
    wait
    rm -rf "$scratch"
}
trap clean_up EXIT

# check WHAT COMMAND...
check() {
    local what=$1
    shift
    if "$@" >check.out; then
        passed=$((passed + 1))
    else
        failed=$((failed + 1))
        echo "FAILED: $what"
        tail -n 5 check.out stderr.txt 2>/dev/null
    fi
}

not() {
    ! "$@"
}

# refuses STATUS TEXT COMMAND...: it exits so, with one line on stderr that holds the text.
refuses() {
    local status=$1 text=$2
    shift 2
    "$@" >stdout.txt 2>stderr.txt
    check "$* exits $status" test $? = "$status"
    check "$* says '$text'" grep -qF -- "$text" stderr.txt
    check "$* says one line" test "$(wc -l <stderr.txt)" = 1 -a ! -s stdout.txt
}

# eventually COMMAND...: it succeeds within a generous time.
eventually() {
    local deadline=$((SECONDS + 40))
    until "$@"; do
        [ $SECONDS -lt $deadline ] || return 1
        sleep 0.1
    done
}

hash_of() {
    "$islet" info "$@" --json | jq -r .hash
}

finish() {
    echo "$passed passed, $failed failed"
    [ $failed = 0 ]
}
