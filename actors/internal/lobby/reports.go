package lobby

import (
	"cmp"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/internal/play/deadline"
	"github.com/wizard/wizard/internal/play/table"
	"github.com/wizard/wizard/messages"
)

// report tells admission what this lobby holds, if that has changed. While admission is being asked it
// says nothing, since that would take back a yes that is on its way.
func (l *lobby) report(ctx actor.Context) {
	if l.phase == admitting || l.phase == loading {
		return
	}
	if report := l.table.Report(l.change); report != nil && !proto.Equal(report, l.reported) {
		l.reported = report
		ctx.Request(l.Admission, report)
	}
}

// answerRecount answers the RollCall with which admission counts again after its restart. A lobby that is
// loading after a panic answers with what it held before.
func (l *lobby) answerRecount(ctx actor.Context) {
	if l.phase != admitting {
		ctx.Request(l.Admission, cmp.Or(l.table.Report(l.change), &messages.TableReport{}))
	}
}

// listing is what the list of open tables was last told, and when it must hear that again.
type listing struct {
	table *messages.OpenTable
	again time.Time
}

// list puts the table on the list of open tables, or with nil takes it off.
func (l *lobby) list(ctx actor.Context, open *messages.OpenTable, now time.Time) {
	if proto.Equal(open, l.listing.table) && !deadline.Due(l.listing.again, now) {
		return
	}
	l.listing = listing{table: open}
	if open != nil {
		l.listing.again = now.Add(table.ListEvery)
	}
	ctx.Send(l.Listing, &messages.TableListed{Code: l.code, Table: open})
}
