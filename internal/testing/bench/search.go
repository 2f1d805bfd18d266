package main

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"muster/board"
)

// musterWithWords returns a muster with a crowd of views on its board, which with the archived ones have
// had 100,000 messages and as many replies. Words are as unevenly common as in prose, and one text in ten is Japanese.
func (l *lab) musterWithWords() muster {
	const views, messagesEach, promptWords, replyWords = 1000, 100, 12, 40
	m, random := l.muster(), rand.New(rand.NewPCG(1, 1))
	common := rand.NewZipf(random, 1.1, 2, 50_000)
	write := func(words int, japanese bool) string {
		var text strings.Builder
		for range words {
			text.WriteString(word(common.Uint64(), japanese))
		}
		return text.String()
	}
	past, events := history(m.dir, views, messagesEach)
	for _, v := range past.Views[crowd:] {
		v.Archived, v.ArchivedAt = true, v.Since
	}
	for n, message := range past.Messages {
		message.Text = write(promptWords, n%10 == 0)
		prompt := board.Passage{View: message.View, Kind: board.PassagePrompt, Message: message.ID, At: message.Created, Text: message.Text}
		reply := prompt
		reply.Kind, reply.Text = board.PassageReply, write(replyWords, n%10 == 0)
		past.Passages = append(past.Passages, prompt, reply)
	}
	m.store(past, events)
	return m
}

// word spells the nth most common word.
func word(n uint64, japanese bool) (spelt string) {
	syllables, gap := strings.Fields("ba ke mi no pu ra se ti vo zu da fe gi ho lu ma"), " "
	if japanese {
		syllables, gap = strings.Split("認証失敗のをにが設定ファイルしまた変更確実行結果", ""), ""
	}
	for n = n*7919 + 4099; n > 0; n /= uint64(len(syllables)) {
		spelt += syllables[n%uint64(len(syllables))]
	}
	return spelt + gap
}

func searches(l *lab) []row {
	const factor = 3
	m := l.musterWithWords()
	defer m.close()
	m.coordinator()
	timed := func(args ...string) (time.Duration, string) {
		l.pause(commandGap)
		began := time.Now()
		said := output(m.command(args...))
		return time.Since(began), said
	}
	first, _ := timed("search", word(0, false))
	var rows []row
	for _, sought := range [][2]string{
		{"a rare word", word(9000, false)}, {"the commonest word", word(0, false)},
		{"two common words", word(1, false) + word(2, false)}, {"a Japanese word", word(5, true)},
	} {
		var searched, lists []time.Duration
		for range l.samples(100) {
			took, hits := timed("search", sought[1])
			if !strings.Contains(hits, strings.Fields(sought[1])[0]) {
				check(fmt.Errorf("a search for %q printed:\n%s", sought[1], hits))
			}
			listed, _ := timed("ls")
			searched, lists = append(searched, took), append(lists, listed)
		}
		ratio := float64(median(searched)) / float64(median(lists))
		rows = append(rows, row{
			"100,000 messages: `search` for " + sought[0], milliseconds(median(searched)), "`ls` " + milliseconds(median(lists)),
			fmt.Sprintf("at most %dx: %.2fx", factor, ratio), ratio <= factor,
		})
	}
	return append(rows, row{measure: "100,000 messages: the `search` that indexes them", muster: milliseconds(first)})
}
