package table

// holder returns the address against which the table, or its game, counts. first is the one that made it.
//
// It is always where a player is, or was last. If it stayed with first, a few addresses could take over
// the games that many others have started, and hold every slot of the server.
func (t *Table) holder(first string) string {
	var last *person
	for _, p := range t.people {
		switch {
		case p.watching() || p.address == "":
		case p.connected() && p.address == first:
			return first
		case last == nil || !last.connected() && (p.connected() || p.awaySince.After(last.awaySince)):
			last = p
		}
	}
	if last == nil {
		return first
	}
	return last.address
}
