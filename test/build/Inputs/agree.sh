#!/usr/bin/env bash
# agree.sh GAME.rel SCRIPT COMMAND...: the command, given the script, prints and exits as the interpreter does.
set -u
answers() {
  # `relc run` alone explains a fault, in indented lines on standard error.
  { "$@" 2>&1 >&3 | grep -v '^  '; echo "exit status ${PIPESTATUS[0]}"; } 3>&1
}
expected=$(answers relc run --engine=interp "$1" "$2")
grep -qE '^[0-9a-f]{16}$' <<<"$expected" || { echo "the script printed no hash: $expected"; exit 1; }
diff <(echo "$expected") <(answers "${@:3}" "$2")
