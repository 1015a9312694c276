#!/usr/bin/env bash
source "$ESFERA_SOURCE/tests/cli/runs.sh"

MAP=(esfera som data.csv --grid 4x3 --epochs 9 --ignore kind --no-report)

# cut_short ARGUMENT...: a run that keeps a checkpoint, and then cannot write its labels.
cut_short() {
    rm -f labels.fifo
    late_labels labels.fifo 3000
    expect_error 1 'labels.csv: File too large' \
        prlimit --fsize=20000 "${MAP[@]}" --truth labels.fifo "$@"
    expect_text stderr.txt 'Keeping a checkpoint in .* --resume'
}

test_resuming_finds_the_folder_and_gives_an_unbroken_run_s_files() {
    table 3000 >data.csv
    "${MAP[@]}" -q
    cut_short
    expect_equal "$(ls -A esfera-data-2)" esfera.checkpoint
    "${MAP[@]}" --resume --isa scalar 2>stderr.txt >/dev/null
    expect_text stderr.txt 'Resuming after epoch [1-9]'
    diff -r -x summary.json esfera-data esfera-data-2
}

test_a_checkpoint_serves_only_its_own_training() {
    table 3000 >data.csv
    cut_short -o out
    before=$(fingerprint out)
    expect_error 1 'other options' "${MAP[@]}" -o out --resume --radius 3
    sed -i '2000s/^/1/' data.csv
    expect_error 1 'other data' "${MAP[@]}" -o out --resume
    expect_equal "$(fingerprint out)" "$before"
    printf '?' | dd of=out/esfera.checkpoint bs=1 seek=32 conv=notrunc status=none
    expect_error 1 'esfera.checkpoint is damaged' "${MAP[@]}" -o out --resume
}

test_with_nothing_to_resume_it_starts_anew() {
    table 30 >data.csv
    expect_error 0 'no checkpoint' "${MAP[@]}" -o out --resume
    expect_whole out
}

run_tests
