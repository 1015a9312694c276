# $leaves: place, class. $branches: place, height.
numbered = classes * 2.5 * CHARACTER < chart_width
set xrange [-0.7:classes - 0.3]
set yrange [-0.03 * larger(top, 1e-3):1.05 * larger(top, 1e-3)]
set xlabel 'class'
set ylabel 'separation'
set border 2
set xtics scale 0
set grid noxtics
if (!numbered) { unset xtics }
plot $branches using 1:2 with lines linecolor rgb MUTED linewidth 1.5, \
    $leaves using 1:(0):(marker($2)):(colour($2)):xtic((numbered) ? sprintf('%d', $2) : '') \
        with points pointtype variable pointsize (numbered ? 1.1 : 0.6) linecolor rgb variable
