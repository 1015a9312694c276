# $errors: epoch, mean distance.
stats $errors using 2 nooutput
low = smaller(STATS_min, finished)
high = larger(STATS_max, finished)
margin = high > 0 ? larger(0.08 * (high - low), 0.005 * high) : 1
set xrange [0.5:epochs + 0.5]
set yrange [larger(low - margin, 0):high + margin]
set xtics larger(1, round_step(epochs / 8.0))
set xlabel 'epoch'
set ylabel 'mean distance to the winner'
plot $errors using 1:2 with linespoints linetype 1 pointsize (epochs <= 60 ? 0.6 : 0), \
    finished with lines linecolor rgb MUTED linewidth 1.5 dashtype 2
