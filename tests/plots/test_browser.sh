#!/usr/bin/env bash
# The report in a real browser, wide and narrow.
source "$ESFERA_SOURCE/tests/support/check.sh"

# A lone first row, then 30 small classes so close that their labels must make way.
write_table() {
    awk 'BEGIN {
        srand(1)
        print "name,<i>east,north,up,</script><i>note"
        print "<img src=x><i>Lone,260,20,0,</div><i>&amp;"
        for (i = 0; i < 600; i++)
            printf "r%d,%.3f,%.3f,%.3f,n\n", i, (i % 30 > 24) * 200 + i % 5 * 3 + rand() / 4,
                int(i % 30 / 5) * 3 + rand() / 4, rand() / 4
    }' >data.csv
}

# visit FOLDER WIDTH: leaves what probe.js saw in seen.txt. The browser can look up no host.
visit() {
    {
        cat "$1/report.html"
        echo '<script type="module">'
        cat "$ESFERA_SOURCE/tests/plots/probe.js"
        echo '</script>'
    } >page.html
    HOME=$PWD timeout 120 chromium --headless --no-sandbox --disable-gpu --disable-dev-shm-usage \
        --disable-background-networking --host-resolver-rules='MAP * ~NOTFOUND' \
        --user-data-dir="$PWD/profile" --enable-logging=stderr --window-size="$2,900" \
        --dump-dom "file://$PWD/page.html" >dom.html 2>console.txt
    ! grep CONSOLE console.txt || fail "the console is not empty"
    grep -m 1 -o '<title>.*</title>' dom.html >seen.txt
    expect_text seen.txt 'faults: none\.'
}

test_pointing_at_rows_and_classes() {
    local width
    write_table
    esfera compete data.csv -k 31 --scale none -o out --quiet 2>stderr.txt
    for width in 1400 500; do
        visit out $width
        expect_text seen.txt 'labels: 31; first mark: &lt;img src=x&gt;&lt;i&gt;Lone \(row 0\)\|'
        expect_text seen.txt '&lt;/script&gt;&lt;i&gt;note\|&lt;/div&gt;&lt;i&gt;&amp;amp;\|&lt;i&gt;east\|260\|north\|20\|'
        expect_text seen.txt 'first label: Class 0\|Rows\|'
    done
}

test_pointing_at_a_map() {
    write_table
    cut -d, -f 2-4 data.csv >bare.csv
    esfera som bare.csv --grid 5x4 -o out --quiet 2>stderr.txt
    visit out 1400
    expect_text seen.txt 'first mark: Row 0\|.*first star: Unit 0\|Rows\|'
}

run_tests
