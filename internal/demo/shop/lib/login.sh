# after_login PAGE prints where to go once the password is right.
after_login() {
  echo "${1:-/orders}"
}
