package table

import "github.com/wizard/wizard/messages"

// Inspect lists everybody at the table for an operator: the seats in order, then watchers and claimants.
func (t *Table) Inspect() *messages.TableInspected {
	table := &messages.TableInspected{Stage: t.record.GetStage(), Creator: t.record.GetCreator()}
	for i, seat := range t.record.GetSeats() {
		entry := &messages.InspectedPerson{Role: messages.InspectedPerson_ROLE_BOT}
		if p := t.find(seat.Player); p != nil {
			entry = p.inspect(messages.InspectedPerson_ROLE_PLAYER)
		}
		if i == int(t.record.Host) {
			entry.Role = messages.InspectedPerson_ROLE_HOST
		}
		entry.Seat, entry.Name = new(int32(i)), seat.Name
		table.People = append(table.People, entry)
	}
	for _, p := range t.people {
		if p.watching() {
			table.People = append(table.People, p.inspect(messages.InspectedPerson_ROLE_WATCHER))
		}
	}
	for _, c := range t.claims {
		if c.open() {
			table.People = append(table.People, &messages.InspectedPerson{Role: messages.InspectedPerson_ROLE_CLAIMANT,
				Connected: true, Address: c.Address, Node: c.from.Conn.Node})
		}
	}
	return table
}

func (p *person) inspect(role messages.InspectedPerson_Role) *messages.InspectedPerson {
	return &messages.InspectedPerson{Role: role, Connected: p.connected(), Address: p.address, Node: p.socket.Conn.Node}
}
