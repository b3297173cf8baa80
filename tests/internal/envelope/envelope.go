// Package envelope lets tests name a client's or the server's message without its oneof.
package envelope

import (
	"fmt"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wizard/wizard/messages"
)

// Wrap puts a message, such as &messages.Ping{}, into a ClientMessage.
func Wrap(message proto.Message) *messages.ClientMessage {
	wrapper := &messages.ClientMessage{}
	fields := wrapper.ProtoReflect().Descriptor().Fields()
	for i := range fields.Len() {
		if fields.Get(i).Message() == message.ProtoReflect().Descriptor() {
			wrapper.ProtoReflect().Set(fields.Get(i), protoreflect.ValueOfMessage(message.ProtoReflect()))
			return wrapper
		}
	}
	panic(fmt.Sprintf("a client cannot send %T", message))
}

// Unwrap returns what a ServerMessage holds, such as a *messages.GameState.
func Unwrap(wrapper *messages.ServerMessage) proto.Message {
	m := wrapper.ProtoReflect()
	return m.Get(m.WhichOneof(m.Descriptor().Oneofs().Get(0))).Message().Interface()
}
