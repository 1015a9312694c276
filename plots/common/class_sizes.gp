# $sizes: class, rows.
classes = |class_names|
stats $sizes using 2 nooutput
tallest = larger(STATS_max, 1)

if (lying) {
    set xrange [0:tallest * 1.45]
    set yrange [classes - 0.4:-0.6]
    set xlabel 'rows'
    set ylabel 'class'
    set format x '%.10g'
    set xtics larger(1, round_step(tallest / 2.5))
    set ytics scale 0
    set grid noytics
    thickness = smaller(0.38, classes * 0.09)
    plot $sizes using (0):1:(0):2:($1 - thickness):($1 + thickness):(colour($1)): \
            ytic(shortened(class_names[int($1) + 1], 24)) with boxxyerror linecolor rgb variable, \
        '' using 2:1:(sprintf('%.0f (%.1f%%)', $2, 100 * $2 / rows)) \
            with labels left offset 0.6, 0 font ',11' textcolor rgb INK
} else {
    set xrange [-0.7:classes - 0.3]
    set yrange [0:tallest * 1.05]
    if (tallest > 100 * larger(STATS_median, 1)) { set logscale y; set yrange [0.5:*] }
    set xlabel 'class'
    set ylabel 'rows'
    set format y '%.10g'
    set grid noxtics
    plot $sizes using 1:2:(0.8):(colour($1)) with boxes linecolor rgb variable
}
