# $changes: row, change in percent, its least and most, verdict (from 0).
array VERDICTS[4] = ['same', 'faster', 'inconclusive', 'slower']
array VERDICT_COLOURS[4] = [INK, colour(0), MUTED, colour(5)]
array VERDICT_MARKERS[4] = [7, 11, 6, 9]

# One wild interval must not squeeze the others, so the scale follows the changes themselves.
stats $changes using 2 nooutput
set xrange [smaller(-12, STATS_min * 1.3):larger(12, STATS_max * 1.3)]
set yrange [|names| - 0.3:-0.7]
set ytics scale 0 font ',11'
set xlabel x_label
set errorbars 0
set key outside right top
set arrow from 0, graph 0 to 0, graph 1 nohead linecolor rgb MUTED
plot $changes using (0):1:ytic(names[int($1) + 1]) with dots linecolor rgb CLEAR, \
    for [v = 1:4] $changes using 2:($5 == v - 1 ? $1 : NaN):3:4 with xerrorbars linewidth 1.5 \
        pointtype VERDICT_MARKERS[v] pointsize 0.8 linecolor rgb VERDICT_COLOURS[v] title VERDICTS[v]
