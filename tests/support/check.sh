# shellcheck shell=bash
# Sourced by the tests of the command. A script defines test_* functions and ends with run_tests,
# which gives each a folder of its own and stops it at its first failing command.
PATH=$ESFERA_BUILD:$PATH

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

expect_equal() {
    [ "$1" = "$2" ] || fail "got '$1', expected '$2'"
}

# expect_text FILE PATTERN
expect_text() {
    grep -Eq -- "$2" "$1" || fail "$1 lacks /$2/: $(head -c 2000 "$1")"
}

# expect_json FILE CONDITION, in jq's language
expect_json() {
    jq -e "$2" "$1" >/dev/null || fail "$1 does not satisfy $2: $(head -c 2000 "$1")"
}

# expect_error STATUS PATTERN COMMAND...
expect_error() {
    local status=0
    "${@:3}" >stdout.txt 2>stderr.txt || status=$?
    [ "$status" = "$1" ] || fail "'${*:3}' exited with $status, not $1: $(cat stderr.txt)"
    expect_text stderr.txt "$2"
}

run_tests() {
    local name status passed=0 failed=0
    for name in $(compgen -A function test_); do
        mkdir "$name"
        (
            set -euo pipefail
            cd "$name"
            "$name"
        )
        status=$?
        if [ "$status" = 0 ]; then
            passed=$((passed + 1))
        else
            echo "$name failed"
            failed=$((failed + 1))
        fi
    done
    echo "$passed passed, $failed failed"
    [ "$failed" = 0 ] && [ "$passed" -gt 0 ]
}
