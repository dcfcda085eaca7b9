// Package upgradetest holds databases and exports that earlier releases wrote, and tests that this one goes on with them.
//
// Each folder of testdata is one release's. Never change one that has been released: add another with
// `make fixtures FIXTURE=name` whenever a stored format gains something.
package upgradetest
