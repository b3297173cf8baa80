package storetest

import (
	"database/sql"
	"math/rand/v2"
	"os"
	"testing"

	_ "modernc.org/sqlite" // the driver

	"github.com/wizard/wizard/internal/storage/salvage"
)

// Page is one page of a SQLite file.
type Page struct {
	Number int
	// Owner is its table or index, and Kind is "leaf", "internal" or "overflow". A free page has neither.
	Owner, Kind string
	Content     []byte
}

// Pages lists the pages of a file that no server is using.
func Pages(t testing.TB, path string) (pages []Page) {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	db, err := sql.Open("sqlite", "file:"+path+"?immutable=1")
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	for at := 0; at < len(content); at += salvage.PageSize {
		page := Page{Number: len(pages) + 1, Content: content[at : at+salvage.PageSize]}
		const query = "SELECT coalesce(min(name), ''), coalesce(min(pagetype), '') FROM dbstat WHERE pageno = ?"
		if err := db.QueryRow(query, page.Number).Scan(&page.Owner, &page.Kind); err != nil {
			t.Fatal(err)
		}
		pages = append(pages, page)
	}
	return pages
}

// Damage overwrites this page of a file with noise.
func (p Page) Damage(t testing.TB, path string) {
	t.Helper()
	noise := make([]byte, salvage.PageSize)
	_, _ = rand.NewChaCha8([32]byte{byte(p.Number)}).Read(noise)
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if _, err := file.WriteAt(noise, int64(p.Number-1)*salvage.PageSize); err != nil {
		t.Fatal(err)
	}
}
