# $bins: distance, % of rows that are no outliers, % that are.
set xrange [0:largest]
set yrange [0:*]
set xlabel x_label
set ylabel '% of rows'
set grid noxtics
set boxwidth 0.9 relative
set key top right invert
if (!has_spheres) { unset key }
plot $bins using 1:($2 + $3) with boxes linecolor rgb colour(has_spheres) title 'outliers', \
    '' using 1:2 with boxes linecolor rgb colour(0) title 'other rows'
