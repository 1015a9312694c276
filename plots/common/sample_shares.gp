# $shares: sample, where its class's bar starts and ends, class.
samples = |sample_names|
bar = (chart_height - 110.0) / samples
name_step = ceil(LINE / bar)
set xrange [0:100]
set yrange [samples - 0.5:-0.5]
set xlabel '% of rows'
set ytics scale 0
unset grid
set key outside right top
if (keyed) { set key title 'class' left }
half = smaller(0.42, 20.0 / bar)
plot $shares using 2:1:2:3:($1 - half):($1 + half):(tint(colour($4), 0.15)): \
        ytic(int($1) % name_step ? '' : shortened(sample_names[int($1) + 1], 28)) \
        with boxxyerror linecolor rgb variable, \
    for [once = 1:(bar > LINE + 2)] $shares \
        using (($2 + $3) / 2):1:($3 - $2 >= 4 ? sprintf('%.0f%%', $3 - $2) : ''):(ink_on(colour($4))) \
        with labels font ',11' textcolor rgb variable, \
    for [c = 0:keyed - 1] keyentry with points pointtype 5 pointsize 1.2 \
        linecolor rgb tint(colour(c), 0.15) title shortened(class_names[c + 1], 18)
