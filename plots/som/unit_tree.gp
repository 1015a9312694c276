# All in pixels. $nodes: x, y, radius, class, the way to its parent.
# $wedges: x, y, radius, first and last angle, colour.
set lmargin at screen 0
set rmargin at screen 1
set bmargin at screen 0
set tmargin at screen 1.0 * height / chart_height
set xrange [0:chart_width]
set yrange [0:height]
unset tics
unset grid
unset border

# The key: a whole star, the columns in the order of its wedges, then the classes.
wedges = |column_names|
key_x = width + 40
entry_y(line) = height - 95 - 18 * line
do for [i = 1:wedges] {
    set object i circle at key_x + 30, height - 45 size 32 \
        arc [360.0 * (i - 1) / wedges:360.0 * i / wedges] fillcolor rgb colour(i - 1) linewidth 0
    set label i shortened(column_names[i], 26) at key_x, entry_y(i - 1) font ',11' textcolor rgb INK \
        offset 0.8, -0.25 point pointtype 5 pointsize 1.1 linecolor rgb colour(i - 1)
}
do for [c = 0:keyed - 1] {
    set label 100 + c sprintf('class %d', c) at key_x, entry_y(wedges + 0.7 + c) font ',11' \
        textcolor rgb INK offset 0.8, -0.25 \
        point pointtype 6 pointsize 1.1 linewidth 3 linecolor rgb tint(colour(c), 0.35)
}

plot $nodes using 1:2:5:6 with vectors nohead linewidth 1.2 linecolor rgb INK, \
    $nodes using 1:2:3:(tint(colour($4), 0.35)) with circles linecolor rgb variable, \
    $nodes using 1:2:($3 / halo + 0.6) with circles linecolor rgb '#ffffff', \
    $wedges using 1:2:3:4:5:(colour($6)) with circles linecolor rgb variable
