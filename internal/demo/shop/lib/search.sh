# search WORD prints the numbers of the orders that have it.
search() {
  while read -r order; do echo "$order" | grep -iF -- "$1" | cut -f1; done < orders.tsv
}
