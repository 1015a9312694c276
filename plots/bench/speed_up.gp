# $speed_ups: row, speed-up, instruction set, threads. $best: row, speed-up.
stats $speed_ups using 2 nooutput
set logscale x
set xrange [smaller(0.9, STATS_min / 1.1):larger(STATS_max, 2) ** 1.06 * 1.1]
set xtics (0.2, 0.5, 1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000)
set yrange [|labels| - 0.4:-0.6]
set ytics scale 0
set xlabel 'times as fast as the scalar reference'
set key outside right top
set arrow from 1, graph 0 to 1, graph 1 nohead dashtype 2 linecolor rgb INK

plot $best using (1):1:($2 - 1):(0):ytic(labels[int($1) + 1]) with vectors nohead \
        linewidth 5 linecolor rgb FAINT, \
    for [isa = 2:|isa_names|] $speed_ups using 2:($3 == isa ? $1 : NaN) with points \
        pointtype isa_marker(isa) pointsize 1.1 linecolor rgb isa_colour(isa) title isa_names[isa], \
    $best using 2:1:(sprintf($2 < 10 ? '%.1f×' : '%.0f×', $2)) with labels left \
        offset 1.2, 0 textcolor rgb INK
