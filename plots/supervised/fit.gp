# $rows: x, unused, value. $curve: x, value.
set xrange [x_low:x_high]
set offsets 0, 0, graph 0.03, graph 0.03
set format '%.10g'
set xlabel x_label
set ylabel value_label
plot $rows using 1:3 with points pointtype 7 pointsize (|$rows| > 400 ? 0.35 : 0.6) \
        linecolor rgb translucent(colour(0), 0.35), \
    $curve with lines linewidth 2 linecolor rgb colour(5)
