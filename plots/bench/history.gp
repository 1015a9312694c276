# $figures: the commit's number, and a figure; one index for each panel.
set multiplot layout down, across title chart_title font ',15' textcolor rgb INK
set lmargin 8
do for [panel = 0:|names| - 1] {
    stats [*:*] [*:*] $figures index panel using 1:2 nooutput
    room = larger((STATS_max_y - STATS_min_y) / 5.0, larger(abs(STATS_max_y) / 50.0, 1e-3))
    set xrange [0.5:STATS_max_x + 0.5]
    set xtics larger(1, round_step(STATS_max_x / 5.0))
    set yrange [STATS_min_y - room:STATS_max_y + room]
    set ytics round_step((STATS_max_y - STATS_min_y + 2 * room) / 3)
    set title names[panel + 1] font ',12' offset 0, -0.7
    set xlabel (panel + across >= |names| ? 'commit' : ' ') offset 0, 0.6
    plot $figures index panel using 1:2 with linespoints linetype 1 pointsize 0.5
}
unset multiplot
