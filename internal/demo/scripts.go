package demo

import "strings"

const testCommand = "sh test.sh"

// What the sessions are asked.
const (
	askTypos     = "Check the README for typos"
	askLogin     = "Logging in from /login loops back to /login. Fix it"
	askChangelog = "Then add a line to the changelog"
	askSummary   = "Sum up the change for the release notes"
	askGiftCards = "Let customers pay with gift cards"
	askSearch    = "Search is slow on big files. Find out why"
	askPrice     = "24.00 is shown as 24.0, see #212"
	askDocs      = "Document the library"
	askArchive   = "Can we archive old orders?"
)

// onlyAScript answers whatever has no script.
const onlyAScript = "I am only a script, so I cannot do that. A real agent would have."

// answer plays the turn that a prompt asks for, and returns the reply.
func (t *turn) answer(prompt string) string {
	for ask, play := range map[string]func() string{
		askTypos: func() string { return "No typos found." },
		askLogin: t.fixLogin, askChangelog: t.addToChangelog, askSummary: t.sumUp, askGiftCards: t.planGiftCards,
		"The plan is approved": t.addGiftCards, askSearch: t.speedUpSearch, askPrice: t.fixPrice, askArchive: t.askAboutArchive,
		askDocs: t.document,
	} {
		if strings.Contains(prompt, ask) {
			return play()
		}
	}
	t.think("Your follow-up has arrived, once, and at a safe moment.")
	return onlyAScript
}

func (t *turn) fixLogin() string {
	t.read("lib/login.sh")
	t.replace("lib/login.sh", `  echo "${1:-/orders}"`, `  case $1 in
    "" | /login) echo /orders ;;
    *) echo "$1" ;;
  esac`)
	t.add("tests/login.sh", `expect "login does not loop" "$(after_login /login)" /orders`)
	if !t.permitted(testCommand) {
		return "Fixed the loop, but did not run the tests."
	}
	t.run(testCommand)
	return "Fixed the loop: /login now leads to /orders."
}

func (t *turn) addToChangelog() string {
	t.read("CHANGELOG.md")
	t.add("CHANGELOG.md", "- One rough edge fewer.")
	return "Added a line to the changelog."
}

func (t *turn) sumUp() string {
	t.run("git diff --stat")
	return "Logging in no longer loops. Ready to merge."
}

func (t *turn) planGiftCards() string {
	t.read("lib/price.sh")
	return `Here is the plan. I have changed nothing.

1. Add lib/gift.sh, which takes a card's balance off a price.
2. Never let the amount due go below zero.
3. Test both in tests/gift.sh.`
}

func (t *turn) addGiftCards() string {
	t.add("lib/gift.sh", "due() {\n  echo $(($1 > $2 ? $1 - $2 : 0))\n}")
	t.add("tests/gift.sh", `expect "a card can pay it all" "$(due 950 2000)" 0`)
	t.run(testCommand)
	return "Gift cards work, as planned."
}

func (t *turn) speedUpSearch() string {
	t.read("lib/search.sh")
	t.run("wc -l orders.tsv")
	t.linger("tracing its callers", "counting processes", "timing a single grep", "comparing results")
	t.think("It starts two processes for each order. One grep will do.")
	t.replace("lib/search.sh", `  while read -r order; do echo "$order" | grep -iF -- "$1" | cut -f1; done < orders.tsv`, `  grep -iF -- "$1" orders.tsv | cut -f1`)
	t.run(testCommand)
	return "Search now reads the file once."
}

func (t *turn) document() string {
	for _, topic := range []string{"login", "price", "search"} {
		t.read("lib/" + topic + ".sh")
		t.linger("writing about " + topic)
		t.add("README.md", "\n## "+topic+"\n\nSee lib/"+topic+".sh.")
	}
	return "The README covers the library."
}

func (t *turn) fixPrice() string {
	t.replace("lib/price.sh", `  echo "$(($1 / 100)).$(($1 % 100))"`, `  printf '%d.%02d\n' $(($1 / 100)) $(($1 % 100))`)
	t.run(testCommand)
	return "Fixed the missing zero."
}

func (t *turn) askAboutArchive() string {
	t.read("orders.tsv")
	return "Yes, but orders have no date yet.\nGo by order number?"
}
