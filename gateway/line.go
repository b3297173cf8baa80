package gateway

import "container/list"

// line keeps things in the order of their arrival, in all and for each address, so that the oldest
// can be the first to go. It is not safe for concurrent use, and its zero value is ready.
type line[T comparable] struct {
	all       list.List
	byAddress map[string]*list.List
	places    map[T]place
}

type place struct {
	address         string
	inAll, inOwnRow *list.Element
}

func (l *line[T]) add(item T, address string) {
	if l.places == nil {
		l.places, l.byAddress = map[T]place{}, map[string]*list.List{}
	}
	row := l.byAddress[address]
	if row == nil {
		row = list.New()
		l.byAddress[address] = row
	}
	l.places[item] = place{address, l.all.PushBack(item), row.PushBack(item)}
}

func (l *line[T]) remove(item T) {
	p, ok := l.places[item]
	if !ok {
		return
	}
	delete(l.places, item)
	l.all.Remove(p.inAll)
	row := l.byAddress[p.address]
	if row.Remove(p.inOwnRow); row.Len() == 0 {
		delete(l.byAddress, p.address)
	}
}

// renew makes item the youngest, if it is in the line.
func (l *line[T]) renew(item T) {
	if p, ok := l.places[item]; ok {
		l.all.MoveToBack(p.inAll)
		l.byAddress[p.address].MoveToBack(p.inOwnRow)
	}
}

func (l *line[T]) len() int { return l.all.Len() }

func (l *line[T]) lenOf(address string) int {
	if row := l.byAddress[address]; row != nil {
		return row.Len()
	}
	return 0
}

// oldest returns the zero value if the line is empty, and so does oldestOf.
func (l *line[T]) oldest() T { return front[T](&l.all) }

func (l *line[T]) oldestOf(address string) T { return front[T](l.byAddress[address]) }

func front[T any](row *list.List) (item T) {
	if row != nil && row.Len() > 0 {
		item = row.Front().Value.(T)
	}
	return item
}
