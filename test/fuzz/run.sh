#!/usr/bin/env bash
# Runs the fuzz targets one after another: run.sh BUILD_DIR [SECONDS] [TARGET...] [-LIBFUZZER_FLAG...]
# Each corpus grows under BUILD_DIR/corpus, and an input that fails is kept under BUILD_DIR/findings.
set -euo pipefail

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
root=$(cd "$here/../.." && pwd)
build=$1
shift

seconds=60 targets=() flags=()
for argument; do
  case $argument in
    [0-9]*) seconds=$argument ;;
    -*) flags+=("$argument") ;;
    source | table | console | binary_save | json_save | delta) targets+=("$argument") ;;
    *) echo "usage: ./dev fuzz [SECONDS] [source|table|console|binary_save|json_save|delta...] [-FLAG...]" >&2; exit 2 ;;
  esac
done
((${#targets[@]})) || targets=(source table console binary_save json_save delta)

# As much stack as a relc command has.
ulimit -s 524288

mkdir -p "$build/findings"
for target in "${targets[@]}"; do
  corpus=$build/corpus/$target
  mkdir -p "$corpus"
  if [[ $target == source ]]; then
    find "$root/lang" "$root/test" -name '*.rel' -size -17 -exec cp {} "$corpus" \;
    /usr/bin/python3 -B "$root/test/differential/differential.py" --write --seeds 0..20 --keep "$corpus"
  else
    cp "$here/corpus/$target"/* "$corpus"
  fi
  log=$build/findings/$target.log
  "$build/bin/fuzz-$target" "$corpus" -max_total_time="$seconds" -max_len=8192 -timeout=20 -rss_limit_mb=3000 \
    -artifact_prefix="$build/findings/$target-" "${flags[@]}" 2>"$log" || { tail -n 60 "$log" >&2; exit 1; }
  echo "$target: $(tail -n 1 "$log"), nothing found"
done
