# From the cells of a run to its results. The first cell that ran is the reference for those of its
# subject: kernels and networks, unless it names another.
map(select(.state == "ran")) as $ran
| ($ran | first // {}) as $reference
| map(
    .subject as $subject
    | ($ran | map(select(.subject == $subject)) | first) as $reference
    | if .state != "ran" then .
    elif .digest == $reference.digest then .state = "same"
    else
      .entries as $own
      | .state = "different"
      | .reason = "differs in " + ([($own + $reference.entries | keys_unsorted[])
          | select($own[.] != $reference.entries[.])] | join(", "))
    end)
| . as $cells
| def count($state): $cells | map(select(.state == $state)) | length;
  {
    verdict: (if count("different") + count("failed") > 0 or count("same") < 2 then "fail"
              elif count("skipped") > 0 then "incomplete"
              else "pass" end),
    digest: $reference.digest,
    same: count("same"),
    different: count("different"),
    failed: count("failed"),
    skipped: count("skipped"),
    unsupported: count("unsupported"),
    entries: ($reference.entries // {}),
    cells: map(if .state == "different" then . else del(.entries) end)
  }
