// Package daily tests what a person does all day, through the real binary:
// planning, forking, reviewing, merging, being notified, and the demo. It also
// runs the examples in the docs, and checks their links and list of packages.
package daily
