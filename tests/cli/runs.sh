# shellcheck shell=bash
# Sourced by the tests of the shared pipeline, for which any network will do.
source "$ESFERA_SOURCE/tests/support/check.sh"

TRAIN=(esfera compete -k 3 --threads 1)
# shellcheck disable=SC2034
QUICK=("${TRAIN[@]}" --no-report)

# table ROWS: three far-apart classes in two columns, and their names
table() {
    awk -v rows="$1" 'BEGIN {
        print "width,height,kind"
        for (i = 0; i < rows; i++)
            print 50 * (i % 3) + i * 7 % 11 / 4 "," 40 * (i % 3 == 1) + i * 5 % 13 / 4 ",k" i % 3
    }'
}

# Every name in a folder, hidden ones too, and every file's contents.
fingerprint() {
    (cd "$1" && find . | sort && find . -type f -exec md5sum {} + | sort)
}

expect_absent() {
    [ ! -e "$1" ] || fail "$1 should not exist: $(ls -A "$1")"
}

# The folder holds the files that its summary lists, and nothing else.
expect_whole() {
    expect_equal "$(find "$1" -mindepth 1 -printf '%P\n' | sort)" \
        "$(jq -r '.files[]' "$1/summary.json" | sort)"
}

# late_labels PIPE ROWS: labels for --truth, which keep a run waiting until a checkpoint is due
late_labels() {
    mkfifo "$1"
    { sleep 1.1 && awk -v rows="$2" 'BEGIN { while (rows--) print rows % 2 }'; } >"$1" &
}

# wait_until COMMAND...
wait_until() {
    for _ in $(seq 3000); do
        ! "$@" || return 0
        sleep 0.02
    done
    fail "gave up waiting for: $*"
}
