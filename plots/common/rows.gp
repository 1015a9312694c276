# $rows: x, y, class. $centres: x, y. $spheres: outlines, one index for each colour.
# $class_places: x, y, class.
keyed = classes > 0 && classes <= 20
longest = 0
do for [i = 1:|class_names|] { longest = larger(longest, strlen(class_names[i])) }

# Fixed margins give the frame a known shape, so that the ranges can keep circles round.
left = larger(abs(y_low), abs(y_high)) > 50 * (y_high - y_low) || y_high - y_low > 1e4 ? 140.0 : 100.0
right = keyed ? 90.0 + CHARACTER * longest : 30.0
set lmargin at screen left / chart_width
set rmargin at screen 1 - right / chart_width
set bmargin at screen 60.0 / chart_height
set tmargin at screen 1 - 50.0 / chart_height
shape = (chart_width - left - right) / (chart_height - 110)

reach(low, high) = high > low ? 0.55 * (high - low) : larger(abs(low) / 10.0, 1)
x_reach = reach(x_low, x_high)
y_reach = reach(y_low, y_high)
if (same_units && x_high - x_low + y_high - y_low > 0) {
    x_reach = 0.57 * larger(x_high - x_low, (y_high - y_low) * shape)
    y_reach = x_reach / shape
}
set xrange [(x_low + x_high) / 2.0 - x_reach:(x_low + x_high) / 2.0 + x_reach]
set yrange [(y_low + y_high) / 2.0 - y_reach:(y_low + y_high) / 2.0 + y_reach]
if (piled) { set ytics 0, ceil(y_high / 25.0) * 5 }
set format '%.10g'
set xlabel x_label
set ylabel y_label
set key at screen 1 - (right - 15) / chart_width, graph 1 left top spacing 1.3
if (keyed) { set key title 'class' left }

mark_size = |$rows| > 1500 ? 0.35 : |$rows| > 400 ? 0.5 : 0.7
plot for [c = 0:9] $spheres index c with filledcurves closed \
        fillcolor rgb tint(colour(c), 0.86) linewidth 0.6 \
        fillstyle transparent solid 0.45 border linecolor rgb tint(colour(c), 0.62), \
    $rows using 1:2:(marker($3)):(colour($3)) with points \
        pointtype variable pointsize mark_size linewidth 1 linecolor rgb variable, \
    $centres with points pointtype 1 pointsize (prototypes > 300 ? 0.5 : 0.9) \
        linewidth (prototypes > 100 ? 0.7 : 1.2) linecolor rgb INK, \
    for [once = 1:(classes > 10 && longest <= 3 && $class_places[1][1:3] ne 'NaN')] \
        $class_places using 1:2:(class_names[int($3) + 1]) \
        with labels offset 0, 0.9 font 'sans-serif:Bold,13' textcolor rgb INK, \
    for [c = 0:(keyed ? classes - 1 : -1)] keyentry with points \
        pointtype marker(c) pointsize 1.1 linecolor rgb colour(c) title class_names[c + 1]
