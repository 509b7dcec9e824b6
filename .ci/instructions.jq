# In: iai-callgrind's summaries, and ours in $summary. Out: a line a row, then an error if they differ.

# `CALLS` in benches/instructions.rs.
def calls: 8;
def tolerance: 0.02;
# Our count includes the harness's call of the contender and its wrapper of the allocator. In a
# shorter call than this, those few dozen instructions could use up the tolerance.
def shortest: 5000;

([$summary[0].problems[] | .name as $problem | .points[] | "\(.shape)_\(.size)" as $point | .rows[]
  | {key: ("\($problem)::\(.contender) \($point)" | gsub("-"; "_")), value: .instructions}]
 | from_entries) as $ours
| map(
    (.module_path | ltrimstr("instructions::")) as $path
    | {problem: ($path | split("::")[0]), row: "\($path) \(.id)"}
      + {iai: (.profiles[0].summaries.total.summary.Callgrind.Ir.metrics | (.Left // .Both[0]).Int / calls)}
    | .ours = $ours[.row]
    | .gap = (.ours // 0) / .iai - 1
    | .verdict =
        if .ours == null then "MISSING"
        elif .iai < shortest and .ours < shortest * (1 + tolerance) then "too short to compare"
        elif (.gap | fabs) <= tolerance then "agrees"
        else "DIFFERS" end
  )
| (.[] | "\(.row): \(.ours) against \(.iai | round), \(.gap * 1000 | round / 10)%: \(.verdict)"),
  (["hilbert", "queue", "robot"] - map(select(.verdict == "agrees").problem)) as $uncompared
  | if any(.verdict == "MISSING" or .verdict == "DIFFERS") then
      error("a count is missing, or differs from iai-callgrind's by more than \(tolerance * 100)%")
    elif $uncompared != [] then error("nothing was compared for \($uncompared | join(", "))")
    else empty end
