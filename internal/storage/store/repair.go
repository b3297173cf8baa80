package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// Repaired says what a repair could read from the file.
type Repaired struct {
	Lobbies int `json:"lobbies"`
	Games   int `json:"games"`
	// Lost are the codes of lobbies that are known to be gone, and Broken of those whose game misses events.
	Lost   []string `json:"lost"`
	Broken []string `json:"broken"`
	// NewKey says that the key to the tokens was lost, and so every player's seat.
	NewKey bool `json:"new_key"`
	// Replaced is the folder that holds the files from before, if there were any.
	Replaced string `json:"replaced"`
}

// Repair puts all that can be read of the SQLite database in dir into a new one, which takes its
// place. Its error is ErrInUse if a server runs there: that one must do it, with Local.Repair.
func Repair(ctx context.Context, dir string) (repaired Repaired, err error) {
	path := filepath.Join(dir, FileName)
	if _, err := os.Stat(dir); err != nil {
		return repaired, fmt.Errorf("there is no database to repair: %w", err)
	}
	lock, err := lockDir(dir)
	if errors.Is(err, ErrInUse) {
		return repaired, fmt.Errorf("DATA_DIR %s is %w, whose admin socket does not answer: try again, and stop it only if that stays so", dir, ErrInUse)
	} else if err != nil {
		return repaired, err
	}
	defer lock.Close()
	if err := giveToOwnerOf(dir, lock.Path()); err != nil {
		return repaired, err
	}
	files, err := holdFiles(path)
	if err != nil {
		return repaired, errors.Join(fmt.Errorf("there is no database to repair: %w", err), files.close())
	}
	// Any other error is the damage itself.
	if err := inspectSQLite(ctx, path); errors.Is(err, ErrNewer) || errors.Is(err, errForeign) {
		return repaired, errors.Join(fmt.Errorf("the database %s cannot be repaired: %w", path, err), files.close())
	}
	err = replaceDatabase(dir, &repaired.Replaced, func(draft string) error {
		return errors.Join(rebuild(ctx, files, draft, &repaired, nil), files.close())
	})
	return repaired, err
}

func (s *sqlite) Repair(ctx context.Context) (repaired Repaired, err error) {
	s.writing.Lock()
	defer s.writing.Unlock()
	if err := s.relock(); err != nil {
		return repaired, err
	}
	// Once the files are closed, readers must wait for the new ones.
	closed := false
	err = replaceDatabase(filepath.Dir(s.path), &repaired.Replaced, func(draft string) error {
		if err := rebuild(ctx, s.files, draft, &repaired, s.addMemory); err != nil {
			return err
		}
		s.reading.Lock()
		closed = true
		// Unless it keeps them, SQLite deletes the side files by name, and those may be another database's.
		_, _ = s.writer.keepFiles(), s.closeFiles() // a damaged file need not close well
		return nil
	})
	if !closed {
		return repaired, err
	}
	defer s.reading.Unlock()
	if err != nil {
		// Opening a file that is not there would make an empty database, and say that all is well.
		return repaired, fmt.Errorf("the new file could not take the old one's place, and nothing is stored until a restart: %w", err)
	}
	if err := s.connect(context.WithoutCancel(ctx)); err != nil {
		return repaired, fmt.Errorf("the new file cannot be opened, and nothing is stored until a restart: %w", err)
	}
	if s.rescue != "" {
		_ = os.Remove(s.rescue) // it is older than the new file, and may never have been written
	}
	s.tail.replace(newTail())
	s.damage.Store(nil)
	s.seated, s.rescue = nil, ""
	return repaired, nil
}

// addMemory writes what the store holds in memory, and so has even if its page is damaged.
func (s *sqlite) addMemory(to *connections) error {
	for element := s.tail.order.Front(); element != nil; element = element.Next() {
		if err := s.fold(to, element.Value.(*unfolded)); err != nil {
			return err
		}
	}
	return to.exec("REPLACE INTO secrets VALUES ('token', ?)", s.secret)
}
