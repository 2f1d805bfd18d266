expect() {
  if [ "$2" = "$3" ]; then
    echo "ok    $1"
  else
    printf 'FAIL  %s\n      got  %s\n      want %s\n' "$1" "$2" "$3"
    failed=1
  fi
}

for file in lib/*.sh tests/*.sh; do . "./$file"; done
exit "${failed:-0}"
