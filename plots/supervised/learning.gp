# $training, $held_out: epoch or rows shown, value.
stats $training using 1 nooutput
first = STATS_min
last = STATS_max
stats $training using 2 nooutput
low = STATS_min
high = STATS_max
if (has_held_out) {
    stats $held_out using 2 nooutput
    low = smaller(low, STATS_min)
    high = larger(high, STATS_max)
}
dotted = |$training| <= 30
if (by_rows) {
    set xlabel 'rows shown'
    set logscale x
    set xrange [first / 1.2:last * 1.2]
    set xtics ()
    do for [i = |$training|:1:(last < 1e5 ? -1 : -2)] {
        rows = real(word($training[i], 1))
        set xtics add (sprintf('%.0f', rows) rows)
    }
} else {
    set xlabel 'epoch'
    set xrange [dotted ? 0.5 : 0:last + 0.5]
    set xtics larger(1, round_step(last / 6.0))
}
margin = high > low ? (high - low) / 20.0 : 0.05
set yrange [is_share ? low - margin : 0:high + margin]
set ylabel y_label
set bmargin 5.5
set key at screen 0.55, screen 0 center bottom horizontal maxrows 1 samplen 2
if (best_epoch > 0) {
    set arrow from best_epoch, graph 0 to best_epoch, graph 1 nohead linecolor rgb MUTED
}
dot = dotted ? 7 : -1
plot $training with linespoints linetype 1 pointtype dot pointsize 0.5 title 'training', \
    for [shown = 1:has_held_out] $held_out with linespoints linetype 2 \
        pointtype dot pointsize 0.5 title 'held out', \
    for [shown = 1:(best_epoch > 0)] keyentry with lines linewidth 1 \
        linecolor rgb MUTED title 'epoch kept'
