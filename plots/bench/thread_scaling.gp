# $speed_ups: row, speed-up, instruction set, threads. $best: row, speed-up.
stats $speed_ups using 2:4 nooutput
most_threads = int(STATS_max_y)
steps = int(ceil(log(most_threads - 0.5) / log(2)))
threads(step) = smaller(2 ** step, most_threads)
set xrange [0:larger(STATS_max_x, most_threads) * 1.1]
set yrange [|labels| - 0.4:-0.6]
set ytics scale 0
set xlabel 'times as fast as one thread'
set key outside right top
set arrow from 1, graph 0 to 1, graph 1 nohead linecolor rgb MUTED
set for [step = 1:steps] arrow from threads(step), graph 0 to threads(step), graph 1 nohead \
    dashtype 2 linecolor rgb colour(step - 1)

plot $best using (1):1:($2 - 1):(0):ytic(labels[int($1) + 1]) with vectors nohead \
        linewidth 5 linecolor rgb FAINT, \
    for [step = 1:steps] $speed_ups using 2:($4 == threads(step) ? $1 : NaN) with points \
        linetype step pointsize 1.1 title sprintf('%d threads', threads(step))
