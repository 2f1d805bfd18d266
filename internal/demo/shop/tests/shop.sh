expect "login opens the orders" "$(after_login)" /orders
expect "search ignores case" "$(search teapot)" 1001
expect "prices have cents" "$(price 950)" 9.50
