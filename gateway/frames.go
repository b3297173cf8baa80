package gateway

import (
	"encoding/binary"
	"math"
	"slices"
	"sync"

	"github.com/lxzan/gws"
	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/messages"
)

// Frames are built here and not by gws, so that several messages share one buffer and one write.

const (
	finalFrame = 0x80
	// A frame's second byte is its length, or one of these, which say how many bytes hold the length.
	lengthIn2Bytes = 126
	lengthIn8Bytes = 127

	maxPooledBytes = 32 << 10
)

var buffers = sync.Pool{New: func() any { return new(make([]byte, 0, 2<<10)) }}

func recycle(buffer *[]byte) {
	if cap(*buffer) <= maxPooledBytes {
		*buffer = (*buffer)[:0]
		buffers.Put(buffer)
	}
}

// appendMessage encodes in place behind a four-byte header, and corrects that once the length is known.
func appendMessage(dst []byte, m *messages.ServerMessage, asProto bool) (_ []byte, err error) {
	start := len(dst)
	if asProto {
		dst, err = proto.MarshalOptions{}.MarshalAppend(append(dst, finalFrame|byte(gws.OpcodeBinary), 0, 0, 0), m)
	} else {
		dst, err = messages.AppendJSON(append(dst, finalFrame|byte(gws.OpcodeText), 0, 0, 0), m)
	}
	if err != nil {
		return nil, err
	}
	switch length := len(dst) - start - 4; {
	case length < lengthIn2Bytes:
		dst[start+1] = byte(length)
		dst = slices.Delete(dst, start+2, start+4)
	case length <= math.MaxUint16:
		dst[start+1] = lengthIn2Bytes
		binary.BigEndian.PutUint16(dst[start+2:], uint16(length))
	default:
		dst[start+1] = lengthIn8Bytes
		dst = slices.Insert(dst, start+2, make([]byte, 6)...)
		binary.BigEndian.PutUint64(dst[start+2:], uint64(length))
	}
	return dst, nil
}

// frameLength returns the length, with its header, of the first frame that appendMessage has put in frames.
func frameLength(frames []byte) int {
	switch frames[1] {
	case lengthIn2Bytes:
		return 4 + int(binary.BigEndian.Uint16(frames[2:]))
	case lengthIn8Bytes:
		return 10 + int(binary.BigEndian.Uint64(frames[2:]))
	}
	return 2 + int(frames[1])
}

// appendControl takes a payload of at most 125 bytes.
func appendControl(dst []byte, opcode gws.Opcode, payload []byte) []byte {
	return append(append(dst, finalFrame|byte(opcode), byte(len(payload))), payload...)
}

func appendClose(dst []byte, why *reason) []byte {
	return appendControl(dst, gws.OpcodeCloseConnection, append(binary.BigEndian.AppendUint16(nil, why.code), why.name...))
}
