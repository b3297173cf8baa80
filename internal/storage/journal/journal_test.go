package journal

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/wizard/wizard/internal/storage/store"
	"github.com/wizard/wizard/messages"
)

// These tests use a real SQLite database, in virtual time.
func virtually(t *testing.T, s setup, test func(t *testing.T, d *harness)) {
	synctest.Test(t, func(t *testing.T) { test(t, open(t, s)) })
}

func pass(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

func fail() error { return errors.New("input/output error") }

func take(d time.Duration) func() error {
	return func() error {
		time.Sleep(d)
		return nil
	}
}

func TestNobodyHearsOfAMoveBeforeItIsStored(t *testing.T) {
	virtually(t, setup{}, func(t *testing.T, d *harness) {
		epoch := d.seat("AAAA", "ann")
		d.disk.set(take(time.Second))
		committed, loaded := d.send(move("AAAA", epoch, 0)), d.send(&messages.LoadGame{Code: "AAAA", Game: 1})
		pass(900 * time.Millisecond)
		if len(committed)+len(loaded) > 0 || d.OldestUncommitted() != 900*time.Millisecond {
			t.Fatalf("%d answers, and the oldest commit is %v old", len(committed)+len(loaded), d.OldestUncommitted())
		}
		d.wantMoves("BBBB", 0) // another lobby's read does not wait
		await[*messages.Committed](d, committed)
		d.checkMoves(await[*messages.GameLoaded](d, loaded), 1)
		if d.degraded() || d.OldestUncommitted() != 0 {
			t.Error("a slow commit has left a trace")
		}
	})
}

func TestALoneTableNeverWaitsAndACrowdSharesCommits(t *testing.T) {
	virtually(t, setup{}, func(t *testing.T, d *harness) {
		began := time.Now()
		for i := range 20 {
			d.commit(move("LONE", 0, i))
		}
		if waited := time.Since(began); waited > 0 {
			t.Errorf("one table waited %v", waited)
		}

		var group sync.WaitGroup
		before := d.disk.writes.Load()
		for i := range 2000 {
			time.Sleep(time.Millisecond)
			group.Go(func() {
				sent := time.Now()
				d.commit(move(fmt.Sprint("C", i%100), 0, i/100))
				if waited := time.Since(sent); waited > 25*time.Millisecond {
					t.Errorf("a move waited %v", waited)
				}
			})
		}
		group.Wait()
		if writes := d.disk.writes.Load() - before; writes > 200 {
			t.Errorf("%d writes for 2,000 moves in two seconds", writes)
		}
	})
}

func TestAnOldOwnerIsFenced(t *testing.T) {
	for _, shared := range []bool{false, true} {
		virtually(t, setup{shared: shared}, func(t *testing.T, d *harness) {
			old := d.seat("AAAA", "ann")
			current := d.load("AAAA", false).Epoch
			d.disk.set(take(time.Second))
			d.send(move("BUSY", 0, 0)) // so that the next ones meet in one batch
			pass(time.Millisecond)
			before, right, after := d.send(move("AAAA", old, 1)), d.send(move("AAAA", current, 0)), d.send(move("AAAA", old, 2))
			if !await[*messages.Committed](d, before).Fenced || await[*messages.Committed](d, right).Fenced || !await[*messages.Committed](d, after).Fenced {
				t.Error("the wrong ones were fenced")
			}
			if !await[*messages.Committed](d, d.send(move("AAAA", old, 1))).Fenced {
				t.Error("by itself it was not fenced")
			}
			d.wantMoves("AAAA", 1)
		})
	}
}

func TestGamesGoOnWhileALocalStoreFailsAndItCatchesUp(t *testing.T) {
	faults := map[string]func() error{"fails": fail, "hangs": take(10 * time.Minute), "panics": func() error { panic("a bug in the driver") }}
	for name, fault := range faults {
		t.Run(name, func(t *testing.T) {
			s := setup{store: store.Options{Dir: t.TempDir()}}
			virtually(t, s, func(t *testing.T, d *harness) {
				epoch, gone := d.seat("AAAA", "ann", "bob"), d.seat("GONE", "cyd")
				d.commit(move("AAAA", epoch, 0))
				d.disk.set(fault)
				began := time.Now()
				d.commit(move("AAAA", epoch, 1))
				d.commit(move("AAAA", epoch, 2))
				if waited := time.Since(began); waited > 2025*time.Millisecond || !d.degraded() || d.OldestUncommitted() != 0 {
					t.Fatalf("waited %v, and degraded is %v", waited, d.degraded())
				}
				d.commit(row("AAAA", epoch, "ann", "dee"))
				d.commit(&messages.Commit{Code: "GONE", Epoch: gone, DeleteLobby: true})
				d.seat("NEWW", "ann")
				d.SaveQuotas([]*messages.Quota{{Address: "a", FullMs: time.Now().Add(time.Hour).UnixMilli()}})
				pass(time.Second)
				d.commit(row("NEWW", d.load("NEWW", false).Epoch, "ann"))
				// The lobby restarts. What its old epoch was promised must still be stored.
				d.commit(move("AAAA", d.load("AAAA", false).Epoch, 3))
				checkBacklog(t, d)

				d.disk.heal()
				pass(10 * time.Minute)
				if d.degraded() {
					t.Fatal("still degraded")
				}
				d.close()
				checkBacklog(t, open(t, s))
			})
		})
	}
}

func checkBacklog(t *testing.T, d *harness) {
	t.Helper()
	d.wantMoves("AAAA", 4)
	d.checkMoves(await[*messages.GameLoaded](d, d.send(&messages.ExportGame{Code: "AAAA"})), 4)
	for player, code := range map[string]string{"ann": "NEWW", "bob": "", "cyd": "", "dee": "AAAA"} {
		d.wantSeat(player, code)
	}
	if d.load("GONE", false).Lobby != nil || d.load("AAAA", false).Lobby.Seats[1].Player != "dee" {
		t.Error("the rows are the old ones")
	}
	if tables := await[*messages.TablesListed](d, d.send(&messages.ListTables{})).Tables; len(tables) != 2 || tables[1].Lobby.Code != "NEWW" {
		t.Errorf("the list is %v", tables)
	}
	if quotas := await[*messages.QuotasLoaded](d, d.send(&messages.LoadQuotas{})).Quotas; len(quotas) != 1 {
		t.Errorf("the quotas are %v", quotas)
	}
}

func TestADiskThatStaysSlowStaysDegraded(t *testing.T) {
	virtually(t, setup{}, func(t *testing.T, d *harness) {
		d.disk.set(take(3 * time.Second))
		d.commit(move("AAAA", 0, 0))
		for i := 1; i < 40; i++ {
			sent := time.Now()
			if d.commit(move("AAAA", 0, i)); time.Since(sent) > 0 || !d.degraded() {
				t.Fatalf("move %d waited %v", i, time.Since(sent))
			}
			pass(400 * time.Millisecond)
		}
	})
}

func TestTablesWaitForASharedStoreAndRepeatsTakeNoRoom(t *testing.T) {
	virtually(t, setup{shared: true}, func(t *testing.T, d *harness) {
		epoch := d.seat("AAAA", "ann")
		d.disk.set(fail)
		if pass(2 * time.Second); !d.degraded() {
			t.Error("without commits it goes unnoticed")
		}
		commit, load := move("AAAA", epoch, 0), &messages.LoadGame{Code: "AAAA", Game: 1}
		committed, loaded := d.send(commit), d.send(load)
		for range 100 {
			d.send(commit)
			d.send(load)
			pass(time.Second)
		}
		d.mu.Lock()
		if e := d.open.find("AAAA"); len(committed)+len(loaded) > 0 || len(e.waiters) != 1 || len(e.reads) != 1 || len(e.Runs) != 1 {
			t.Errorf("%d answers, and the backlog holds %+v", len(committed)+len(loaded), e)
		}
		d.mu.Unlock()

		d.disk.heal()
		await[*messages.Committed](d, committed)
		d.checkMoves(await[*messages.GameLoaded](d, loaded), 1)
		d.awaitDegraded(false)
	})
}

func TestAFullBacklogMakesTablesWaitAndRowsCannotFillIt(t *testing.T) {
	virtually(t, setup{journal: Options{MaxBacklog: 2000}}, func(t *testing.T, d *harness) {
		d.disk.set(fail)
		for range 1000 {
			d.commit(row("AAAA", 0, "ann"))
		}
		moves := 0
		for ; moves < 1000; moves++ {
			answers := d.send(move("AAAA", 0, moves))
			if pass(time.Millisecond); len(answers) == 0 {
				break
			}
		}
		if moves == 0 || moves == 1000 {
			t.Fatalf("it took %d moves", moves)
		}
		d.disk.heal()
		d.awaitDegraded(false)
		d.commit(move("AAAA", 0, moves))
		d.wantMoves("AAAA", moves+1)
	})
}

func TestCloseStoresWhatIsLeftOrSaysThatItCannot(t *testing.T) {
	s := setup{store: store.Options{Dir: t.TempDir()}}
	virtually(t, s, func(t *testing.T, d *harness) {
		d.disk.set(fail)
		d.commit(move("AAAA", 0, 0))
		time.AfterFunc(3*time.Second, d.disk.heal)
		if err := d.Close(t.Context()); err != nil {
			t.Fatal(err)
		}
		d.close()

		d = open(t, s)
		d.wantMoves("AAAA", 1)
		d.disk.set(fail)
		d.commit(move("AAAA", 0, 1))
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if err := d.Close(ctx); err == nil || !strings.Contains(err.Error(), "could not be stored") {
			t.Errorf("got %v", err)
		}
		d.closeOnce.Do(func() { _ = d.disk.Close(t.Context()) })
	})
}

func TestLobbiesWakeAtAPaceThatDelaysNothingElse(t *testing.T) {
	virtually(t, setup{}, func(t *testing.T, d *harness) {
		const lobbies = 1000
		var answers []pending
		for i := range lobbies {
			d.send(row(fmt.Sprint("C", i), 0))
		}
		pass(time.Second)
		began := time.Now()
		for i := range lobbies {
			d.send(&messages.LoadLobby{Code: fmt.Sprint("WRONG", i)})
			answers = append(answers, d.send(&messages.LoadLobby{Code: fmt.Sprint("C", i)}))
		}
		d.seat("NEWW", "ann")
		d.wantSeat("ann", "NEWW")
		if waited := time.Since(began); waited > 25*time.Millisecond {
			t.Errorf("a new lobby waited %v", waited)
		}
		for _, answer := range answers {
			await[*messages.LobbyLoaded](d, answer)
		}
		// At most 2 s for 1,000 is at most 20 s for 10,000.
		if took := time.Since(began); took < time.Second || took > 2*time.Second {
			t.Errorf("waking took %v", took)
		}
		for after, listed := "", 0; listed < lobbies+1; {
			page := await[*messages.TablesListed](d, d.send(&messages.ListTables{After: after})).Tables
			if len(page) == 0 || len(page) > tablesPage {
				t.Fatalf("a page of %d after %d", len(page), listed)
			}
			after, listed = page[len(page)-1].Lobby.Code, listed+len(page)
		}
	})
}

func TestWhatExpiresIsSweptUnlessTheBacklogMayRenewIt(t *testing.T) {
	virtually(t, setup{}, func(_ *testing.T, d *harness) {
		soon := row("AAAA", 0, "ann")
		soon.Lobby.ExpiresMs = time.Now().Add(10 * time.Second).UnixMilli()
		soon.Lobby.GameExpiresMs = soon.Lobby.ExpiresMs
		d.commit(soon)
		d.commit(move("AAAA", 0, 0))

		d.disk.set(fail)
		renewed := row("AAAA", 0, "ann")
		renewed.Lobby.GameExpiresMs = time.Now().Add(2 * time.Minute).UnixMilli()
		d.commit(renewed)
		pass(time.Minute)
		d.disk.heal()
		pass(50 * time.Second)
		d.wantMoves("AAAA", 1)
		pass(10*time.Second + sweepEvery + foldEvery)
		d.wantMoves("AAAA", 0)
	})
}

func TestACommitThatCannotBeEncodedHoldsUpNoOther(t *testing.T) {
	virtually(t, setup{}, func(t *testing.T, d *harness) {
		bad := d.send(row("AAAA", 0, "\xff"))
		d.seat("BBBB", "ann")
		if len(bad) > 0 || d.degraded() {
			t.Error("it was let in")
		}
	})
}

func TestRandomFaultsLoseNoAnsweredMove(t *testing.T) {
	for seed := range uint64(6) {
		s := setup{store: store.Options{Dir: t.TempDir()}, shared: seed%2 == 1}
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			virtually(t, s, func(t *testing.T, d *harness) {
				const games, moves = 5, 40
				dice := rand.New(rand.NewPCG(seed, 0))
				d.disk.set(func() error {
					return []func() error{fail, take(3 * time.Second), take(time.Millisecond), take(0)}[dice.IntN(4)]()
				})
				var group sync.WaitGroup
				for game := range uint64(games) {
					group.Go(func() { playThroughRestarts(d, fmt.Sprint("C", game), moves, rand.New(rand.NewPCG(seed, game+1))) })
				}
				group.Wait()
				d.close()
				d = open(t, s)
				for game := range games {
					d.wantMoves(fmt.Sprint("C", game), moves)
				}
			})
		})
	}
}

// playThroughRestarts sometimes restarts with a commit on its way, and must then find that commit.
func playThroughRestarts(d *harness, code string, moves int, dice *rand.Rand) {
	epoch := d.seat(code, code)
	for i := range moves {
		time.Sleep(time.Duration(dice.IntN(300)) * time.Millisecond)
		if dice.IntN(4) > 0 {
			d.commit(move(code, epoch, i))
			continue
		}
		d.send(move(code, epoch, i))
		epoch = d.load(code, false).Epoch
		d.wantMoves(code, i+1)
	}
}
