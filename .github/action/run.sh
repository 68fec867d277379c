#!/usr/bin/env bash
# Runs conform with the inputs of action.yml, and writes the job's summary and the step's outputs.
set -euo pipefail

refuse() {
  echo "::error::$1"
  echo "exit-code=2" >>"$GITHUB_OUTPUT"
  exit 2
}

# Prints the lines of an input that are not blank, trimmed.
lines() { sed -E -e 's/^[[:space:]]+|[[:space:]]+$//g' -e '/^$/d' <<<"$1"; }

[[ $INPUT_REPORT_DIR =~ ^[^[:cntrl:]]+$ ]] || refuse "report-dir must be the name of a folder, on one line."
name=conform
[[ -z $INPUT_SHARD ]] || name="shard-${INPUT_SHARD//[^0-9]/-}"
out="$INPUT_REPORT_DIR/$name"

flags=()
[[ -z $INPUT_BASELINE ]] || flags+=("--baseline=$INPUT_BASELINE")
[[ -z $INPUT_SHARD ]] || flags+=("--shard=$INPUT_SHARD")
while IFS= read -r line; do flags+=("--require=$line"); done < <(lines "$INPUT_REQUIRE")
while IFS= read -r line; do flags+=("$line"); done < <(lines "$INPUT_ARGS")

operands=()
case $INPUT_COMMAND in
  run | parity) operands=("$INPUT_ADAPTER") ;;
  report)
    # A glob is expanded and never split. One with no match stays, for conform to name.
    # shellcheck disable=SC2206
    while read -r line; do IFS=; operands+=($line); unset IFS; done < <(lines "$INPUT_REPORTS")
    ((${#operands[@]})) || refuse "The command report needs the input reports, such as shards/*.json."
    ;;
  *) refuse "command must be run, parity or report." ;;
esac

# conform leaves an older report in place when it cannot start, and that one must not be shown.
for extension in json xml md html; do
  for operand in "${operands[@]}"; do
    [[ ! $operand -ef $out.$extension ]] || refuse "A report to read would be overwritten. Choose another report-dir."
  done
  rm -f -- "$out.$extension"
  flags+=("--report=$out.$extension")
done

code=0
conform "$INPUT_COMMAND" "${flags[@]}" -- "${operands[@]}" || code=$?

echo "exit-code=$code" >>"$GITHUB_OUTPUT"
[[ ! -f $out.json ]] || echo "report=$out.json" >>"$GITHUB_OUTPUT"
if [[ -f $out.md ]]; then
  cat -- "$out.md"
else
  printf '## ⚠️ NO VERDICT\n\nconform wrote no report. The log of its step says why.\n'
fi >>"$GITHUB_STEP_SUMMARY"
exit "$code"
