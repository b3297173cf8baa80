package rulestest

import (
	"iter"

	"github.com/wizard/wizard/internal/play/convert"
	"github.com/wizard/wizard/messages"
)

// Journal returns the events of a whole game.
func Journal(steps iter.Seq[*Step]) (events []*messages.Event) {
	for step := range steps {
		if events == nil {
			events = append(events, convert.BeganEvent(&step.Before))
		}
		if step.Deal != nil {
			events = append(events, convert.DealEvent(*step.Deal))
		} else {
			events = append(events, convert.MoveEvent(step.Before.Turn(), step.Move))
		}
	}
	return events
}
