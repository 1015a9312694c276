# $automatic and $classic: a scene's number of classes, and the adjusted Rand index.
set xrange [0.5:10.5]
set yrange [*<0:1.03]
set xtics 1
set xlabel 'classes in the scene'
set ylabel 'adjusted Rand index'
set key outside right top
# The golden ratio spreads points that would hide each other.
spread(i) = (i * 0.618 - floor(i * 0.618)) * 0.3

plot $automatic using ($1 - 0.05 - spread($0)):2 with points linetype 1 pointsize 0.7 title 'automatic', \
    $classic using ($1 + 0.05 + spread($0)):2 with points linetype 2 pointsize 0.7 title 'classic'
