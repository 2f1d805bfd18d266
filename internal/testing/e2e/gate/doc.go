// Package gate tests two promises from the outside, with the real binary and
// real git: what has passed would pass in a fresh clone, and no merge or archive
// destroys a file that exists nowhere else.
package gate
