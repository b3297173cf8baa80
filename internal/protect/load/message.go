package load

import "github.com/wizard/wizard/messages"

// Message is the level as actors and clients are told it.
func (l Level) Message() messages.Load {
	return [...]messages.Load{Normal: messages.Load_LOAD_NORMAL, Busy: messages.Load_LOAD_BUSY, Overloaded: messages.Load_LOAD_OVERLOADED}[l]
}
