# $discs and $squares: gap, then the scores of automatic mode, classic mode and HDBSCAN.
array NAMES[3] = ['automatic', 'classic', 'HDBSCAN']
array COLOURS[3] = [0x0072b2, 0xe69f00, 0x009e73]
set xlabel 'gap between the classes, each 0.4 wide'
set ylabel 'mean adjusted Rand index'
set yrange [-0.03:1.03]
set border 3
set tics nomirror out scale 0.5
set grid back linetype 1 linecolor rgb '#e4e7eb'
set key bottom right reverse Left

do for [format in 'svg png'] {
    if (format eq 'svg') {
        set terminal svg size 900,360 font 'sans,12' background 'white' noenhanced
    } else {
        set terminal pngcairo size 900,360 font 'sans,10' noenhanced
    }
    set output 'gap.'.format
    set multiplot layout 1,2
    do for [shape in 'discs squares'] {
        set title 'Two '.shape.' of 1,000 rows each'
        plot for [i = 3:1:-1] '$'.shape using 1:(column(i + 1)) with linespoints \
            linewidth 2 pointtype 3 + 2 * i pointsize 0.6 linecolor rgb COLOURS[i] title NAMES[i]
    }
    unset multiplot
}
