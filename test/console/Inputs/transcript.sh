#!/bin/bash
# transcript.sh FILE COMMAND...: gives FILE's `> ` lines to COMMAND, whose output must be FILE's other lines.
# Blank lines, lines that start with `//` and lit's own lines are notes.
file=$1
shift
diff -u <(grep -Ev '^(> |//|RUN:|$)' "$file") <(sed -n 's/^> //p' "$file" | "$@")
