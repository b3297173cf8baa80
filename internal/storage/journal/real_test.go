package journal

import (
	"testing"

	"github.com/wizard/wizard/internal/storage/store"
	"github.com/wizard/wizard/internal/storage/store/storetest"
	"github.com/wizard/wizard/messages"
)

func TestADiskThatIsReallyFull(t *testing.T) {
	disk := storetest.NewDisk(t)
	s := setup{store: store.Options{Dir: disk.Dir}}
	d := open(t, s)
	epoch, moves := d.seat("AAAA", "ann"), 0
	play := func(count int) {
		for range count {
			d.commit(move("AAAA", epoch, moves))
			moves++
		}
	}
	for range 2 {
		play(10)
		disk.Fill()
		play(100)
		if !d.degraded() {
			t.Fatal("the disk is full, and storage is not degraded")
		}
		d.commit(row("AAAA", epoch, "ann", "bob"))
		epoch = d.load("AAAA", false).Epoch
		d.wantSeat("bob", "AAAA")
		d.wantMoves("AAAA", moves)

		disk.Free()
		d.awaitDegraded(false)
		if runs, err := d.disk.Runs(t.Context(), "AAAA", 1); err != nil || len(runs) != 1 || int(runs[0].Count) != moves {
			t.Fatalf("storage is ok, and the store has %v, %v", runs, err)
		}
	}
	d.close()

	disk.Fill()
	d = open(t, s)
	epoch = d.load("AAAA", false).Epoch
	play(10)
	d.wantMoves("AAAA", moves)
	d.wantSeat("bob", "AAAA")
	disk.Free()
}

func TestPostgresCrashesUnderACommit(t *testing.T) {
	postgres := storetest.StartPostgres(t)
	d := open(t, setup{store: store.Options{URL: postgres.NewURL(t)}})
	epoch := d.seat("AAAA", "ann")
	d.commit(move("AAAA", epoch, 0))

	postgres.Stop()
	committed := d.send(move("AAAA", epoch, 1))
	if d.awaitDegraded(true); len(committed) > 0 {
		t.Fatal("a move was answered that is not stored")
	}
	if err := postgres.Start(); err != nil {
		t.Fatal(err)
	}
	if await[*messages.Committed](d, committed).Fenced {
		t.Error("the move was fenced")
	}
	d.awaitDegraded(false)
	d.wantMoves("AAAA", 2)
}
