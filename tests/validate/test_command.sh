# shellcheck shell=bash
source "$ESFERA_SOURCE/tests/support/check.sh"

validate() {
    esfera validate --no-report --effort 0.01 -o out "$@"
}

# two_blobs ROWS: the first half lies near (0, 0) and the second near (100, 0).
two_blobs() {
    awk -v n="$1" 'BEGIN { for (i = 0; i < n; i++) {
        r = sqrt(i % (n / 2) + 0.5) / 10
        print (i >= n / 2) * 100 + r * cos(i * 2.4), r * sin(i * 2.4) } }'
}

# labels ROWS EXPRESSION, of the row i
labels() {
    awk -v n="$1" "BEGIN { for (i = 0; i < n; i++) print ($2) }"
}

test_kernels_pass_with_a_report() {
    esfera validate --only exact --effort 0.1 -o out >stdout.txt
    expect_text stdout.txt 'verdict +pass'
    expect_json out/validation.json '.kernels | length >= 7 and all(.result == "same" and .cases == 26)'
    expect_text out/report.html 'exact.count_inside'
    expect_equal "$(xmllint --xpath 'count(//testcase[not(failure)])' out/junit.xml)" \
        "$(jq '.kernels | length' out/validation.json)"
}

test_networks_are_compared_and_timed() {
    esfera validate --only sphere.wide -o out --json >summary.json
    expect_text out/speed_up.svg 'sphere.wide'
    expect_json summary.json '.verdict == "pass" and .failed == 0'
    expect_json out/validation.json '.networks | length > 0 and
        all(.digest == .reference.digest and .reference.seconds > 0 and .quantisation_error > 0)'
}

test_comparing_nothing_fails() {
    expect_error 1 "nothing was compared: no name starts with 'nonesuch'" validate --only nonesuch
    expect_json out/validation.json '.verdict == "fail"'
    expect_error 1 'nothing to compare' validate --isa scalar
    two_blobs 100 >rows.txt
    expect_error 1 'every network refused it' validate rows.txt --only '*perceptron'
    mkdir empty
    expect_error 1 'holds no labelled set' validate empty
}

test_one_case_is_repeated() {
    validate --case exact.rank:3x2x17:ties:42 --quiet
    expect_json out/validation.json '.kernels | length > 0 and all(.cases == 1 and .comparisons == 6)'
    expect_error 2 'is not a case' validate --case exact.rank
}

test_a_data_file_with_its_truth() {
    paste -d ' ' <(two_blobs 400) <(labels 400 'i < 200 ? "left" : "right"') |
        sed '1i x y side' >rows.txt
    validate rows.txt --truth side --scale none --only sphere --quiet
    expect_json out/validation.json '.networks | all(.result == "same" and .rows == 400)
        and any(.ari == 1 and .nmi == 1 and .silhouette > 0.9)'
    validate rows.txt --truth side --only perceptron --quiet
    expect_json out/validation.json '.networks[0] | .quality_name == "accuracy" and .quality == 1'
}

test_a_folder_is_scored_by_its_best_labellings_without_noise() {
    mkdir -p sets/deep/er
    two_blobs 400 | gzip >sets/deep/er/right.data.gz
    labels 400 'i % 3 + 1' | gzip >sets/deep/er/right.labels0.gz
    labels 400 'i % 7 == 0 ? 0 : i < 200 ? 1 : 2' >sets/deep/er/right.labels1
    two_blobs 400 >sets/one.data
    labels 400 1 >sets/one.labels0
    validate sets/ --only exact --json >summary.json
    expect_json summary.json '.sets_mean_ari == 0.5 and .sets_right_count == 0.5'
    expect_json out/validation.json '[.sets[] | [.name, .result, .labelling, .true_classes, .ari]]
        == [["deep/er/right", "same", 1, 2, 1], ["one", "same", 0, 1, 0]]'
    validate sets --true-classes --quality-only --json >summary.json
    expect_json summary.json '.sets_mean_ari == 1 and .verdict == "scored" and .same == 0'
    rm sets/one.labels0
    expect_error 1 'one.labels0 is missing' validate sets
}

test_scenes_are_scored_in_both_modes() {
    esfera validate --scenes 2 --quality-only -o out --json >summary.json
    expect_text out/validation_scenes.svg '</svg>'
    expect_json summary.json '.automatic_mean_ari > 0.8 and .classic_mean_ari > 0.5'
    expect_json out/validation.json '[.scenes[].mode] == ["automatic", "classic", "automatic", "classic"]'
}

test_options_that_would_be_ignored_are_refused() {
    expect_error 2 '--truth needs a data file' validate --truth kind
    expect_error 2 '--true-classes needs' validate --true-classes
    expect_error 2 'takes no DATA' validate . --scenes 3
}

run_tests
