package store

import (
	"bytes"
	"compress/flate"
	"fmt"
	"io"
	"sync"

	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/messages"
)

// Result is a finished game, encoded for a Write.
type Result struct {
	ID string

	game       uint64
	finishedMs int64
	origin     int32
	record     []byte
}

// NewResult encodes the result of a lobby's game.
func NewResult(game uint64, result *messages.StoredResult) (Result, error) {
	body, err := proto.Marshal(result)
	return Result{ID: result.Id, game: game, finishedMs: result.FinishedMs, origin: int32(result.Origin), record: pack(result.Id, resultPart, body)}, err
}

// Size is that of the encoding, in bytes.
func (r Result) Size() int { return len(r.record) }

// Decode returns what NewResult was given. Its error is ErrDamaged.
func (r Result) Decode() (*messages.StoredResult, error) {
	result := &messages.StoredResult{}
	if body, ok := unpack(r.ID, resultPart, r.record); !ok || proto.Unmarshal(body, result) != nil {
		return nil, fmt.Errorf("%w: a result cannot be read", ErrDamaged)
	}
	return result, nil
}

// A checksum covers which part of a result it belongs to. None is 0, which is a lobby's.
const resultPart = 1

func reviewPart(seat int) uint32 { return resultPart + 1 + uint32(seat) }

// maxUnpacked is many times the longest game, and its review.
const maxUnpacked = 256 << 10

// A compressor takes most of a megabyte, so there is only one.
var compressor struct {
	sync.Mutex
	writer *flate.Writer
}

// pack compresses a body and seals it.
func pack(id string, part uint32, body []byte) []byte {
	compressor.Lock()
	defer compressor.Unlock()
	// The level is valid, and writing to memory never fails.
	if compressor.writer == nil {
		compressor.writer, _ = flate.NewWriter(nil, flate.DefaultCompression)
	}
	var packed bytes.Buffer
	compressor.writer.Reset(&packed)
	_, _ = compressor.writer.Write(body)
	_ = compressor.writer.Close()
	return appendSealed(nil, id, 0, part, packed.Bytes())
}

func unpack(id string, part uint32, sealed []byte) (body []byte, ok bool) {
	packed, ok := unseal(id, 0, part, sealed)
	if !ok {
		return nil, false
	}
	body, err := io.ReadAll(io.LimitReader(flate.NewReader(bytes.NewReader(packed)), maxUnpacked))
	if err != nil {
		return nil, false
	}
	return body, true
}
