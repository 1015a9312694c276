# $profiles: class, mean, mean - deviation, mean + deviation; one index for each column.
classes = |class_names|
panels = |column_names|
across = (panels + down - 1) / down
name_step = ceil(classes * LINE / ((chart_height - 40.0) / down - 80))
# Gives two to four tics.
step_below(x) = decade(x) * (x < 2 * decade(x) ? 1 : x < 2.5 * decade(x) ? 2 : x < 5 * decade(x) ? 2.5 : 5)

unset title
set yrange [classes - 0.3:-0.7]
set ytics scale 0
set grid noytics
set errorbars 0
set format x '%.10g'
set multiplot layout down, across title chart_title font ',15' textcolor rgb INK
do for [panel = 0:panels - 1] {
    stats [*:*] [*:*] $profiles index panel using 3:4 nooutput
    middle = (STATS_min_x + STATS_max_y) / 2.0
    width = STATS_max_y - STATS_min_x
    if (!(width > 0)) { width = larger(abs(middle) / 10.0, 1) }
    set xrange [middle - 0.6 * width:middle + 0.6 * width]
    long_numbers = abs(middle) > 1e3 * width || abs(log10(width)) > 4
    set xtics long_numbers ? step_below(0.6 * width) : round_step(width / 3.0)
    set xlabel shortened(column_names[panel + 1], across > 3 ? 32 : 40)
    set ylabel (panel % across ? '' : 'class')
    plot $profiles index panel using 3:1:($4 - $3):(0):(tint(colour($1), 0.45)) \
            with vectors nohead linewidth 4 linecolor rgb variable, \
        '' index panel using 2:1:(marker($1)):(colour($1)): \
            ytic(int($1) % name_step ? '' : shortened(class_names[int($1) + 1], 14)) \
            with points \
            pointtype variable linecolor rgb variable
    eval KEEP_FRAME
}
unset multiplot
