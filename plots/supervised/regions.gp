# $stretches: left, right, bottom, top, class or value. $rows: x, y, class or value.
set xrange [x_low:x_high]
set yrange [y_low:y_high]
set format '%.10g'
set xlabel x_label
set ylabel y_label
unset grid
mark_size = |$rows| > 1500 ? 0.6 : |$rows| > 400 ? 0.9 : |$rows| > 40 ? 1.2 : 2.2
if (classes > 0) {
    set key outside right top spacing 1.3
    if (keyed) { set key title value_label left }
    plot $stretches using 1:3:1:2:3:4:(tint(colour($5), 0.78)) with boxxyerror \
            fillstyle solid 1 border linewidth 1 linecolor rgb variable, \
        $rows using 1:2:(marker($3)):(colour($3)) with points \
            pointtype variable pointsize mark_size linewidth 1 linecolor rgb variable, \
        for [c = 0:(keyed ? classes - 1 : -1)] keyentry with points \
            pointtype marker(c) pointsize 1.3 linecolor rgb colour(c) title class_names[c + 1]
} else {
    set cbrange [least:most]
    set cblabel value_label
    set rmargin at screen 0.87
    plot $stretches using 1:3:1:2:3:4:5 with boxxyerror \
            fillstyle solid 1 border linewidth 1 linecolor palette, \
        $rows using 1:2:3 with points pointtype 7 pointsize mark_size linecolor palette, \
        $rows using 1:2 with points pointtype 6 pointsize mark_size linewidth 0.7 linecolor rgb 'white'
}
