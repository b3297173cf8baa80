package salvage

import (
	"bytes"
	"database/sql"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	_ "modernc.org/sqlite"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// sample returns a database with two tables that hold the same rows, of all sizes up to three pages.
func sample(t *testing.T) (file []byte, rows map[int64]Row) {
	path := filepath.Join(t.TempDir(), "sample.db")
	db, err := sql.Open("sqlite", path+"?_pragma=synchronous(OFF)")
	must(t, err)
	_, err = db.Exec("CREATE TABLE a (n INTEGER PRIMARY KEY, s, b) WITHOUT ROWID; CREATE TABLE b (n, s, b)")
	must(t, err)
	rows = map[int64]Row{}
	for i := range 64 {
		number := int64(1)<<i - 1
		if i%2 == 1 {
			number = -number
		}
		rows[number] = Row{number, "Zoë", bytes.Repeat([]byte{byte(i)}, 1+3*i*i)}
		_, err = db.Exec("INSERT INTO a VALUES (?, ?, ?)", rows[number]...)
		must(t, err)
	}
	_, err = db.Exec("INSERT INTO b SELECT * FROM a")
	must(t, err)
	must(t, db.Close())
	file, err = os.ReadFile(path)
	must(t, err)
	return file, rows
}

func section(content []byte) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader(content), 0, int64(len(content)))
}

func TestEveryRowOfASoundFileIsRead(t *testing.T) {
	file, want := sample(t)
	count := 0
	must(t, Rows(section(file), section(nil), "", func(row Row) error {
		if count++; !reflect.DeepEqual(row, want[row[0].(int64)]) {
			t.Errorf("the row %v is wrong", row[0])
		}
		return nil
	}))
	if count != 2*len(want) {
		t.Errorf("read %d rows of %d", count, 2*len(want))
	}
}

func TestNoiseAndACutCostOnlySomeRows(t *testing.T) {
	file, rows := sample(t)
	dice := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		damaged := bytes.Clone(file[:len(file)-dice.IntN(2*PageSize)])
		for range 40 { // in the pages' headers, where it misleads most
			damaged[dice.IntN(len(damaged)/PageSize)*PageSize+dice.IntN(40)] = byte(dice.Uint32())
		}
		count := 0
		must(t, Rows(section(damaged), section(damaged), "", func(Row) error { count++; return nil }))
		if count < len(rows)/2 {
			t.Fatalf("only %d rows are left", count)
		}
	}
}
