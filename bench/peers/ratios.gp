# Bars of the fastest peer's time over Esfera's. harness.py sets the capitals and $ratios.
set datafile separator tab
workloads = |$ratios| - 1
stats $ratios using 2 skip 1 nooutput
array colours[2] = ['#0072B2', '#E69F00']
thickness = 0.8 / SERIES
level(series) = $0 + (series - (SERIES + 1) / 2.0) * thickness

set title TITLE font ',14'
set xlabel "times as fast as the fastest peer (log scale)\n" . MACHINE
set logscale x
set xrange [(STATS_min < 1 ? STATS_min * 0.8 : 1):STATS_max * 1.8]
set xtics (0.2, 0.5, 1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000) format '%gx' nomirror
set yrange [workloads - 0.4:-0.6]
set ytics nomirror scale 0
set grid xtics linecolor '#dddddd' linetype 1
set border 3 linecolor '#666666'
set key above horizontal
set style fill solid noborder

do for [format in 'svg png'] {
    height = 180 + workloads * (14 + 14 * SERIES)
    if (format eq 'svg') {
        set terminal svg size 760, height font 'sans-serif,12' noenhanced background 'white'
    } else {
        set terminal pngcairo size 760, height font 'sans,10' noenhanced
    }
    set output NAME . '.' . format
    plot for [s = 1:SERIES] $ratios \
            using (1):0:(1):s + 1:(level(s) - thickness / 2):(level(s) + thickness / 2):ytic(1) \
            with boxxyerror linecolor rgb colours[s] title columnhead(s + 1), \
        for [s = 1:SERIES] $ratios skip 1 using s + 1:(level(s)):(sprintf('%.1fx', column(s + 1))) \
            with labels left offset 0.5, 0 notitle
}
