# $runs: ms, quality, least and most ms, least and most quality, instruction set; one index for
# each network.
panels = |networks|
spaced(name) = (at = strstrt(name, '_'), at ? name[1:at - 1].' '.spaced(name[at + 1:*]) : name)
set logscale x
set errorbars 0.6
set xlabel 'time to train (ms)'
set key at screen 0.99, screen 1 - 8.0 / chart_height right top vertical maxrows 1
set multiplot layout down, (panels + down - 1) / down title chart_title font ',15' textcolor rgb INK
do for [panel = 0:panels - 1] {
    unset logscale x
    stats [*:*] [*:*] $runs index panel using 3:4 name 'TIME' nooutput
    stats [*:*] [*:*] $runs index panel using 5:6 name 'QUALITY' nooutput
    room = larger((QUALITY_max_y - QUALITY_min_x) / 3.0, larger(abs(QUALITY_max_y) / 100.0, 1e-3))
    set xrange [TIME_min_x / 1.7:TIME_max_y * 1.7]
    set logscale x
    if (TIME_max_y > 20 * TIME_min_x) { set xtics autofreq } else {
        set xtics (0.5, 1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000)
    }
    top = measures[panel + 1] eq 'quantisation_error' ? QUALITY_max_y + room : \
        smaller(QUALITY_max_y + room, 1 + room / 8)
    set yrange [QUALITY_min_x - room:top]
    set ytics round_step((top - QUALITY_min_x + room) / 4)
    set title networks[panel + 1] font ',13'
    set ylabel spaced(measures[panel + 1])
    plot $runs index panel using ($7 == 1 ? TIME_min_x / 1.7 : NaN):2:(TIME_max_y * 2):(0) \
            with vectors nohead dashtype 2 linewidth 1 linecolor rgb MUTED, \
        for [isa = 1:|isa_names|] $runs index panel using ($7 == isa ? $1 : NaN):2:3:4:5:6 \
            with xyerrorbars pointtype isa_marker(isa) pointsize 0.9 linewidth 1 \
            linecolor rgb isa_colour(isa) title (panel ? '' : isa_names[isa])
}
unset multiplot
