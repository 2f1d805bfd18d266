// Package textutil holds the small helpers for text that several packages share: it takes
// files as editors save them, clips a program's output, and words ages and counts, so that
// the commands and the board say them alike.
package textutil
