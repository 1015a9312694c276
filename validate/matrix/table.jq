# The results of the determinism matrix as text.
def in_order: reduce .[] as $item ([]; if index([$item]) then . else . + [$item] end);
def padded($width): . + " " * ($width - length) // .;
def shown:
  if . == null then "."
  elif .state == "same" then .digest[:8]
  elif .state == "different" then .digest[:8] + "!"
  elif .state == "clean" then "clean"
  elif .state == "failed" then "FAILED"
  else "not run" end;

.cells as $cells
| ($cells | map(.row) | in_order) as $rows
| ($cells | map(.column) | in_order) as $columns
| ($rows | map(length) | max + 2) as $width
| def line($name; texts): ($name | padded($width)) + ([texts | padded(10)] | join("")) | sub(" +$"; "");
  line(""; $columns[]),
  ($rows[] as $row
   | line($row; $columns[] as $column
     | $cells | map(select(.row == $row and .column == $column)) | first | shown)),
  "",
  ($cells | map(select(.reason)) | group_by(.reason)[]
   | "\(.[0].state): \(.[0].reason) (\(.[0].row), \(.[0].column)"
     + (if length > 1 then ", and \(length - 1) more)" else ")" end)),
  "\(.verdict | ascii_upcase): \(.same) cells agree on \(.entries | length) kernels and networks; "
    + "\(.different) differ, \(.failed) failed, \(.skipped + .unsupported) could not run."
