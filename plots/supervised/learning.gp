# $training, $held_out: epoch, value.
set xlabel 'epoch'
set ylabel y_label
set xrange [epochs > 30 ? 0 : 0.5:epochs + 0.5]
set xtics larger(1, round_step(epochs / 6.0))
stats [*:*][*:*] $training using 1:2 nooutput
low = STATS_min_y
high = STATS_max_y
if (has_held_out) {
    stats [*:*][*:*] $held_out using 1:2 nooutput
    low = smaller(low, STATS_min_y)
    high = larger(high, STATS_max_y)
}
margin = high > low ? (high - low) / 20.0 : 0.05
set yrange [is_share ? low - margin : 0:high + margin]
set key below horizontal
if (best_epoch > 0) {
    set arrow from best_epoch, graph 0 to best_epoch, graph 1 nohead dashtype 2 linecolor rgb MUTED
}
dot = epochs > 30 ? 0 : 0.5
plot $training with linespoints linetype 1 pointtype (dot > 0 ? 7 : -1) pointsize dot title 'training', \
    for [shown = 1:has_held_out] $held_out with linespoints linetype 2 \
        pointtype (dot > 0 ? 7 : -1) pointsize dot title 'held out', \
    for [shown = 1:(best_epoch > 0)] keyentry with lines dashtype 2 linewidth 1 \
        linecolor rgb MUTED title 'epoch kept'
