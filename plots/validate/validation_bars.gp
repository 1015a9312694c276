# $bars: place, length, whether it failed.
stats $bars using 2 nooutput
set xrange [smaller(STATS_min, 0):larger(STATS_max, marked) * 1.1 + 0.01]
set yrange [|names| - 0.4:-0.6]
set xlabel axis
set ytics scale 0
set grid noytics
set arrow from marked, graph 0 to marked, graph 1 nohead dashtype 2 linecolor rgb INK back

plot $bars using (0):1:(0):2:($1 - 0.36):($1 + 0.36):(colour($3 > 0 ? 5 : 0)):ytic(names[int($1) + 1]) \
        with boxxyerror linecolor rgb variable, \
    '' using (larger($2, 0)):1:(sprintf(bar_format, $2) . ($3 > 0 ? ' differs' : '')) \
        with labels left offset 0.6, 0 font ',11' textcolor rgb INK
