# $cells: column, row, state (0 agrees, 1 differs or failed, 2 could not run), index into texts.
fill(state) = state == 0 ? tint(colour(2), 0.65) : state == 1 ? tint(colour(5), 0.3) : FAINT
set xrange [-0.5:|column_names| - 0.5]
set yrange [|row_names| - 0.5:-0.5]
set tics scale 0
unset grid
unset border

plot $cells using 1:2:(0.48):(0.45):(fill($3)):xtic(column_names[int($1) + 1]): \
        ytic(row_names[int($2) + 1]) with boxxyerror linecolor rgb variable, \
    '' using 1:2:(texts[int($4) + 1]) with labels font ',11' textcolor rgb INK
