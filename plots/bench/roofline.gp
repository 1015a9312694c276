# $kernels: operations a byte, GFLOP/s, instruction set. $peaks: GFLOP/s, instruction set.
# $labelled: operations a byte, GFLOP/s, and the share of the width at which its label stands.
stats $kernels using 1:2 name 'KERNELS' nooutput
stats $peaks using 1 name 'PEAKS' nooutput
left = smaller(KERNELS_min_x, PEAKS_min / memory_peak) / 2
right = larger(KERNELS_max_x, PEAKS_max / memory_peak) * 2
set logscale xy
set xrange [left:right]
top = larger(PEAKS_max, KERNELS_max_y) * 3
set yrange [KERNELS_min_y / 2:top]
place(share) = left * (right / left) ** share
set tmargin at screen 1 - 250.0 / chart_height
unset title
set label chart_title at screen 0.5, screen 1 - 16.0 / chart_height center font ',15' textcolor rgb INK
set ytics (0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100, 200, 500)
set xlabel 'arithmetic intensity (operations a byte)'
set ylabel 'GFLOP/s'
set key outside right top
plot $labelled using 1:2:(place($3) - $1):(top - $2) with vectors nohead linewidth 0.7 \
        linecolor rgb translucent(MUTED, 0.5), \
    $labelled using (place($3)):(top):(|labels| ? labels[int($0) + 1] : '') with labels \
        rotate left offset 0, 0.3 font ',11' textcolor rgb INK, \
    $peaks using (left):(left * memory_peak):($1 / memory_peak - left):($1 - left * memory_peak) \
        with vectors nohead linewidth 1.5 linecolor rgb MUTED, \
    keyentry with lines linewidth 1.5 linecolor rgb MUTED title sprintf('memory, %.1f GB/s', memory_peak), \
    $peaks using ($1 / memory_peak):1:(right - $1 / memory_peak):(0):(isa_colour($2)) \
        with vectors nohead linewidth 1.5 linecolor rgb variable, \
    for [isa = 1:|isa_names|] $kernels using 1:($3 == isa ? $2 : NaN) with points \
        pointtype isa_marker(isa) pointsize 0.8 linecolor rgb isa_colour(isa) title isa_names[isa]
