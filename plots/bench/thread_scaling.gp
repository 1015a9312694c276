# $scaling: line (from 1), threads, speed-up.
set xrange [1:most_threads * 1.02]
set yrange [0:most_threads * 1.1]
set xtics larger(1, round_step(most_threads / 8.0))
set xlabel 'threads'
set ylabel 'times as fast as one thread'
set key outside right top font ',11'
plot x with lines dashtype 2 linewidth 1 linecolor rgb INK title 'ideal', \
    for [line = 1:|labels|] $scaling using 2:($1 == line ? $3 : NaN) with linespoints linewidth 1.5 \
        pointtype marker(line - 1) pointsize 0.9 linecolor rgb colour(line - 1) title labels[line]
