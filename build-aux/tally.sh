# shellcheck shell=bash
# Counts tests and other checks. The tally has one line for each: "passed|failed|skipped NAME".

# A script that is called by another adds to its caller's tally.
if [[ -z ${VEIL_TALLY:-} ]]; then
    VEIL_TALLY=$(mktemp)
    export VEIL_TALLY
    owns_tally=true
    trap 'rm -f "$VEIL_TALLY"' EXIT
else
    owns_tally=false
fi

# check NAME COMMAND...: a failure is counted. A success is not, since it is no test.
check() {
    local name=$1
    shift
    echo "== $name"
    "$@" && return
    echo "failed $name" >>"$VEIL_TALLY"
    return 1
}

# run_tests FOLDER [OPTION...]: runs Meson's tests in a scratch home, and counts their TAP lines.
run_tests() {
    local folder=$1 home status=0 benchmarks=false
    local log=$folder/meson-logs/testlog.json
    shift
    [[ " $* " == *" --benchmark "* ]] && benchmarks=true
    rm -f "$log"
    home=$(mktemp -d)
    HOME=$home "${test_launcher[@]}" meson test -C "$folder" --no-rebuild --print-errorlogs "$@" ||
        status=$?
    rm -rf "$home"

    # A program that crashes, leaks or hangs has failed, whatever it had printed by then.
    jq --raw-output --arg folder "${folder##*/}" --argjson benchmarks "$benchmarks" '
        "\($folder): \(.name)" as $program
        | [(.stdout // "") | split("\n")[] | select(test("^(not )?ok "))
           | (if startswith("not") then "failed" elif test("# SKIP"; "i") then "skipped"
              else "passed" end) + " \($program) " + sub("^(not )?ok [0-9]* *"; "")]
        as $lines
        | $lines[],
          if $lines | any(startswith("failed")) then empty
          elif .returncode != 0 or (.result | IN("OK", "SKIP") | not) then
              "failed \($program) (\(.result), exit status \(.returncode))"
          elif $lines == [] and $benchmarks then "passed \($program)"
          elif $lines == [] then "failed \($program) (ran no test)"
          else empty end' "$log" >"$log.tally" || status=1
    if ((status != 0)) && ! grep -q '^failed' "$log.tally"; then
        echo "failed meson test in ${folder##*/}" >>"$log.tally"
    fi
    cat "$log.tally" >>"$VEIL_TALLY"
}
test_launcher=()

# shellcheck disable=SC2034 # for the scripts that source this one
on_own_display=(
    env GSK_RENDERER=cairo GTK_A11Y=none GSETTINGS_BACKEND=memory G_DEBUG=fatal-warnings
    "$(dirname "${BASH_SOURCE[0]}")/own-display"
)

# Lists what was skipped or failed, ends with the totals, and fails if anything did.
finish() {
    if $owns_tally; then
        awk '{ count[$1]++ } $1 != "passed"
             END {
                 printf "%d passed, %d failed", count["passed"], count["failed"]
                 print count["skipped"] ? ", " count["skipped"] " skipped" : ""
             }' "$VEIL_TALLY"
    fi
    ! grep -q '^failed' "$VEIL_TALLY"
}
