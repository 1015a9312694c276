# $pairs: actual, predicted.
margin = high > low ? (high - low) / 20.0 : larger(abs(low) / 10.0, 1)
set xrange [low - margin:high + margin]
set yrange [low - margin:high + margin]
set xtics round_step((high - low + 2 * margin) / 5.0)
set format '%.10g'
set xlabel x_label
set ylabel 'predicted'
set arrow from graph 0, 0 to graph 1, 1 nohead linecolor rgb MUTED back
plot $pairs with points pointtype 7 pointsize (|$pairs| > 400 ? 0.35 : 0.6) \
    linecolor rgb translucent(colour(0), 0.35)
