// Package listing is the actor that knows the open tables.
//
// Each lobby says when it is open and when it no longer is, so no store is read, and an answer costs
// the same however many tables there are. In a cluster, each node sends the others the first of its
// own. Whatever is not said again in time is forgotten, so a lost message or node leaves nothing behind.
package listing

import (
	"container/list"
	"maps"
	"slices"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/wizard/wizard/internal/network/ask"
	"github.com/wizard/wizard/internal/play/deadline"
	"github.com/wizard/wizard/internal/play/table"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/supervision"
)

const (
	// Name is the actor's on every node.
	Name = "listing"
	// pageSize is the most tables in an answer.
	pageSize = 50

	tableLease = 2*table.ListEvery + ask.AgainAfter
	shareEvery = time.Second
	nodeLease  = 3 * shareEvery
)

// Spec returns the actor. peers gives the other nodes' addresses, and is nil on a single server.
func Spec(peers func() []string) supervision.Spec {
	l := &listing{peers: peers, byCode: map[string]*list.Element{}, elsewhere: map[string]page{}}
	return supervision.Spec{Kind: Name, Policy: supervision.Resume, New: func() actor.Actor { return l }}
}

type listing struct {
	peers func() []string
	alarm ask.Alarm

	// here holds an entry for each open lobby in this node's memory, longest waiting first.
	here      list.List
	byCode    map[string]*list.Element
	elsewhere map[string]page // by node
	nextShare time.Time
}

type entry struct {
	table   *messages.OpenTable
	expires time.Time
}

type page struct {
	tables  []*messages.OpenTable
	expires time.Time
}

func (l *listing) Receive(ctx actor.Context) {
	now := time.Now()
	switch msg := ctx.Message().(type) {
	case *actor.Stopping, *actor.Stopped:
		l.alarm.Stop()
		return
	case *messages.TableListed:
		l.set(msg.Code, msg.Table, now)
	case *messages.Request:
		ctx.Respond(deliver(msg.Id, l.merged(now)))
	case *messages.Deliver:
		l.elsewhere[ctx.Sender().GetAddress()] = page{msg.Messages[0].GetTables().GetTables(), now.Add(nodeLease)}
	}
	if l.peers != nil {
		l.share(ctx, now)
		l.alarm.Set(ctx, l.nextShare)
	}
}

func (l *listing) set(code string, open *messages.OpenTable, now time.Time) {
	switch element := l.byCode[code]; {
	case element != nil && open == nil:
		l.here.Remove(element)
		delete(l.byCode, code)
	case element != nil:
		element.Value = entry{open, now.Add(tableLease)}
	case open != nil:
		l.byCode[code] = l.here.PushBack(entry{open, now.Add(tableLease)})
	}
}

// firstPage returns the first of this node's tables, and forgets those before them that have expired.
func (l *listing) firstPage(now time.Time) (tables []*messages.OpenTable) {
	for element := l.here.Front(); element != nil && len(tables) < pageSize; {
		e := element.Value.(entry)
		if element = element.Next(); deadline.Due(e.expires, now) {
			l.set(e.table.Code, nil, now)
		} else {
			tables = append(tables, e.table)
		}
	}
	return tables
}

// merged takes from all nodes in turn, so that one with many tables does not hide the others'.
func (l *listing) merged(now time.Time) (tables []*messages.OpenTable) {
	maps.DeleteFunc(l.elsewhere, func(_ string, p page) bool { return deadline.Due(p.expires, now) })
	pages := [][]*messages.OpenTable{l.firstPage(now)}
	for _, node := range slices.Sorted(maps.Keys(l.elsewhere)) {
		pages = append(pages, l.elsewhere[node].tables)
	}
	// A lobby that has just moved may be on the pages of two nodes.
	taken := map[string]bool{}
	for i := range pageSize {
		for _, page := range pages {
			if i < len(page) && len(tables) < pageSize && !taken[page[i].Code] {
				tables, taken[page[i].Code] = append(tables, page[i]), true
			}
		}
	}
	return tables
}

func (l *listing) share(ctx actor.Context, now time.Time) {
	if now.Before(l.nextShare) {
		return
	}
	l.nextShare = now.Add(shareEvery)
	// It travels as a Deliver, because a node of the first release drops its link on a type that it does not know.
	shared := deliver(0, l.firstPage(now))
	for _, node := range l.peers() {
		ctx.Request(actor.NewPID(node, Name), shared)
	}
}

func deliver(answers uint64, tables []*messages.OpenTable) *messages.Deliver {
	return &messages.Deliver{Answers: answers, Messages: []*messages.ServerMessage{
		{Kind: &messages.ServerMessage_Tables{Tables: &messages.OpenTables{Tables: tables}}}}}
}
