// Package salvage reads the rows of a SQLite file that SQLite itself can no longer read.
//
// SQLite reaches a row from the schema through the root of its table, so one damaged page can hide
// a whole table. This package looks at every page by itself, and so loses only the rows on a damaged
// one. It cannot tell which table or index a row is from, or whether it is sound: the caller must.
//
// The format is described at https://www.sqlite.org/fileformat.html.
package salvage

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"maps"
)

// PageSize is SQLite's default. The header that would name another may be what is damaged.
const PageSize = 4096

// Row holds a nil, an int64, a string or a []byte for each column.
type Row []any

// Rows calls take with each row that can be read, in no order, and stops at take's first error.
// The log is the database's write-ahead log, and may be empty. Pages without the text are skipped, which is quick.
func Rows(database, log *io.SectionReader, text string, take func(Row) error) error {
	f := &file{database: database, log: log, pages: uint32((database.Size() + PageSize - 1) / PageSize)}
	f.readLog()
	free := f.freePages()
	for number := uint32(2); number <= f.pages; number++ { // the first holds the schema
		if free[number] {
			continue // its rows were deleted
		}
		page := f.page(number)
		if !bytes.Contains(page, []byte(text)) {
			continue
		}
		for _, row := range f.rowsOn(page) {
			if err := take(row); err != nil {
				return err
			}
		}
	}
	return nil
}

type file struct {
	database, log *io.SectionReader
	pages         uint32
	logged        map[uint32]int64 // where the log has a page's latest version
}

var bigEndian = binary.BigEndian

const logHeader, frameHeader = 32, 24

// readLog takes the frames up to the last commit. Those with another salt are left from before a checkpoint.
func (f *file) readLog() {
	f.logged = map[uint32]int64{}
	header, frame, uncommitted := make([]byte, logHeader), make([]byte, frameHeader), map[uint32]int64{}
	if _, err := f.log.ReadAt(header, 0); err != nil {
		return
	}
	most := f.pages + uint32(f.log.Size()/PageSize)
	for at := int64(logHeader); at+frameHeader+PageSize <= f.log.Size(); at += frameHeader + PageSize {
		if _, err := f.log.ReadAt(frame, at); err != nil || !bytes.Equal(frame[8:16], header[16:24]) {
			continue
		}
		uncommitted[bigEndian.Uint32(frame)] = at + frameHeader
		if pages := bigEndian.Uint32(frame[4:]); pages != 0 {
			maps.Copy(f.logged, uncommitted)
			clear(uncommitted)
			f.pages = max(f.pages, min(pages, most))
		}
	}
}

// page is all zeros where it cannot be read.
func (f *file) page(number uint32) []byte {
	from, at := f.database, (int64(number)-1)*PageSize
	if logged, ok := f.logged[number]; ok {
		from, at = f.log, logged
	}
	page := make([]byte, PageSize)
	if _, err := from.ReadAt(page, at); err != nil && !errors.Is(err, io.EOF) {
		clear(page)
	}
	return page
}

// freePages follows the list of free pages for as long as it makes sense.
func (f *file) freePages() map[uint32]bool {
	free, first := map[uint32]bool{}, f.page(1)
	if !bytes.HasPrefix(first, []byte("SQLite format 3\x00")) {
		return free
	}
	for trunk := bigEndian.Uint32(first[32:]); 1 < trunk && trunk <= f.pages && !free[trunk]; {
		page := f.page(trunk)
		leaves := bigEndian.Uint32(page[4:])
		if leaves > PageSize/4-2 {
			break
		}
		free[trunk] = true
		for i := range leaves {
			free[bigEndian.Uint32(page[8+4*i:])] = true
		}
		trunk = bigEndian.Uint32(page)
	}
	return free
}

// The kinds of page that hold rows. A table without a rowid is stored as an index.
const indexInterior, indexLeaf, tableLeaf = 2, 10, 13

func (f *file) rowsOn(page []byte) (rows []Row) {
	kind, pointers := page[0], page[8:]
	switch kind {
	case indexInterior:
		pointers = page[12:]
	case indexLeaf, tableLeaf:
	default:
		return nil
	}
	for i := range min(int(bigEndian.Uint16(page[3:])), len(pointers)/2) {
		if at := int(bigEndian.Uint16(pointers[2*i:])); at < PageSize {
			if row := decode(f.payload(kind, page[at:])); row != nil {
				rows = append(rows, row)
			}
		}
	}
	return rows
}

// payload returns a cell's content, with the part that is on overflow pages, or nil.
func (f *file) payload(kind byte, cell []byte) []byte {
	const leastLocal = (PageSize-12)*32/255 - 23
	mostLocal := uint64((PageSize-12)*64/255 - 23)
	if kind == indexInterior {
		cell = cell[min(4, len(cell)):] // the page of its left child
	}
	size, cell := varint(cell)
	if kind == tableLeaf {
		mostLocal = PageSize - 35
		_, cell = varint(cell) // the rowid
	}
	if size <= mostLocal {
		return cell[:min(size, uint64(len(cell)))]
	}
	local := leastLocal + (size-leastLocal)%(PageSize-4)
	if local > mostLocal {
		local = leastLocal
	}
	if local+4 > uint64(len(cell)) || size > uint64(f.pages)*PageSize {
		return nil
	}
	payload := bytes.Clone(cell[:local])
	// The size ends a chain that leads in a circle.
	for next := bigEndian.Uint32(cell[local:]); uint64(len(payload)) < size; {
		page := f.page(next)
		payload, next = append(payload, page[4:]...), bigEndian.Uint32(page)
	}
	return payload[:size]
}

// decode returns nil for what is no record, or has a column with a real number.
func decode(payload []byte) (row Row) {
	headerSize, rest := varint(payload)
	begin := uint64(len(payload) - len(rest))
	if headerSize < begin || headerSize > uint64(len(payload)) {
		return nil
	}
	for header, body := payload[begin:headerSize], payload[headerSize:]; len(header) > 0; {
		var serial uint64
		serial, header = varint(header)
		size, known := sizeOf(serial)
		if !known || size > uint64(len(body)) {
			return nil
		}
		row, body = append(row, value(serial, body[:size])), body[size:]
	}
	return row
}

func sizeOf(serial uint64) (size uint64, known bool) {
	switch {
	case serial <= 6:
		return []uint64{0, 1, 2, 3, 4, 6, 8}[serial], true
	case serial >= 12:
		return (serial - 12) / 2, true
	}
	return 0, serial == 8 || serial == 9
}

func value(serial uint64, data []byte) any {
	switch {
	case serial == 0:
		return nil
	case serial <= 6:
		number := int64(int8(data[0]))
		for _, b := range data[1:] {
			number = number<<8 | int64(b)
		}
		return number
	case serial <= 9:
		return int64(serial - 8)
	case serial%2 == 1:
		return string(data)
	}
	return data
}

// varint reads SQLite's kind, which begins with the highest bits.
func varint(data []byte) (number uint64, rest []byte) {
	for i, b := range data {
		if i == 8 {
			return number<<8 | uint64(b), data[9:]
		}
		if number = number<<7 | uint64(b&0x7f); b < 0x80 {
			return number, data[i+1:]
		}
	}
	return 0, nil
}
