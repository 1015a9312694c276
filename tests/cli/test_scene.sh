#!/usr/bin/env bash
# esfera scene, and classic mode on what it writes.
source "$ESFERA_SOURCE/tests/support/check.sh"
LESSON=$ESFERA_SOURCE/examples/lesson.json

test_a_random_scene_is_sampled_saved_and_drawn() {
    esfera scene --classes 3 --rows 500 --seed 5 -o one --quiet
    expect_equal "$(head -n 1 one/data.csv)" x,y,class
    expect_equal "$(wc -l <one/data.csv)" 501
    expect_equal "$(cut -d, -f3 one/data.csv | sort -u | xargs)" "1 2 3 class"
    expect_json one/scene.json '.rows == 500 and (.classes | length) == 3'
    expect_text one/scene.png PNG
}

test_a_saved_scene_and_its_seed_give_the_same_rows() {
    esfera scene --seed 9 -o one --no-report --quiet
    esfera scene one/scene.json --seed 9 -o same --no-report --quiet
    esfera scene one/scene.json --seed 10 -o other --no-report --quiet
    cmp one/data.csv same/data.csv
    cmp one/scene.json other/scene.json
    ! cmp -s one/data.csv other/data.csv || fail "the seed made no difference"
}

test_classic_mode_finds_the_classes() {
    esfera scene "$LESSON" -o lesson --no-report --quiet
    esfera cluster lesson/data.csv --truth class --classic --no-report --json --quiet >found.json
    expect_json found.json '.classes == 4 and .ari > 0.99'
    esfera cluster lesson/data.csv --truth class --distance 0.1 --no-report --json >many.json 2>said.txt
    expect_json many.json '.classes == 10 and .classes_found > 10'
    expect_text said.txt 'joined the closest'
}

test_bad_input_leaves_nothing() {
    head -c 90 "$LESSON" >cut.json
    expect_error 1 'cut.json: line 5' esfera scene cut.json -o out
    expect_error 1 'cannot open absent.json' esfera scene absent.json -o out
    expect_error 2 'classes' esfera scene --classes 11 -o out
    expect_error 2 'has its own' esfera scene "$LESSON" --classes 2 -o out
    [ ! -e out ] || fail "a folder was left"
}

run_tests
