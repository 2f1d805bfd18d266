# price CENTS prints an amount for people.
price() {
  echo "$(($1 / 100)).$(($1 % 100))"
}
