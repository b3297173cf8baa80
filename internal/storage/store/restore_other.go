//go:build !unix

package store

func giveToOwnerOf(_, _ string) error { return nil }
