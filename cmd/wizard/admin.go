package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/mattn/go-isatty"

	"github.com/wizard/wizard/internal/app/admin"
	"github.com/wizard/wizard/internal/play/clean"
	"github.com/wizard/wizard/internal/storage/store"
)

type adminCmd struct {
	DataDir string `setting:"DATA_DIR" default:"./wizard-data" placeholder:"DIR" help:"The server's folder, which holds its admin socket."`
	JSON    bool   `name:"json" help:"Print JSON."`

	Status   adminStatus   `cmd:"" help:"Show the load, the counts, and whether new games are accepted."`
	List     adminList     `cmd:"" help:"List the lobbies, parked ones too."`
	Tree     adminTree     `cmd:"" help:"Print the live supervision tree, with restart counts."`
	Top      adminTop      `cmd:"" help:"Follow the load, games, refusals, workers and restarts as they change."`
	Nodes    adminNodes    `cmd:"" help:"List the cluster's members, and whether this node reaches them."`
	Show     adminShow     `cmd:"" help:"List everybody at a table, with their address."`
	Ban      adminBan      `cmd:"" help:"Close the sockets of an address or a range, and refuse its new ones."`
	Unban    adminUnban    `cmd:"" help:"Lift a ban."`
	Bans     adminBans     `cmd:"" help:"List the bans."`
	Announce adminAnnounce `cmd:"" help:"Show a text to every client."`
	Set      adminSet      `cmd:"" help:"Change a limit or LOG_LEVEL until the next start."`
	Close    adminClose    `cmd:"" help:"End a lobby and its game, and send its players to the start page."`
	Export   adminExport   `cmd:"" help:"Print the finished rounds of a lobby's latest game, as a record for \"wizard replay\"."`
	Drain    adminDrain    `cmd:"" help:"Refuse new lobbies and games. Running games go on."`
	Undrain  adminUndrain  `cmd:"" help:"Accept new lobbies and games again."`
	Backup   adminBackup   `cmd:"" help:"Copy the database, consistently, while games run."`
	Restore  adminRestore  `cmd:"" help:"Put a backup in the database's place, while the server is stopped."`
	Repair   adminRepair   `cmd:"" help:"Make a new database file from all that can be read of a damaged or deleted one."`

	DeleteResult adminDeleteResult `cmd:"" help:"Delete a finished game's result, with its replay and reviews."`
}

func (*adminCmd) Help() string {
	return `Run it as the server's user and with its DATA_DIR. With Compose:

    docker compose exec wizard_server wizard admin status`
}

func (c *adminCmd) client() *admin.Client { return admin.NewClient(c.DataDir) }

// print writes value as JSON, or else calls forPeople.
func (c *adminCmd) print(value any, forPeople func() error) error {
	if c.JSON {
		return json.NewEncoder(os.Stdout).Encode(value)
	}
	return forPeople()
}

func (c *adminCmd) say(value any, format string, args ...any) error {
	return c.print(value, func() error {
		_, err := fmt.Printf(format+"\n", args...)
		return err
	})
}

type adminStatus struct{}

func (adminStatus) Run(ctx context.Context, cmd *adminCmd) error {
	status, err := cmd.client().Status(ctx)
	if err != nil {
		return err
	}
	return cmd.print(status, func() error { return status.Print(os.Stdout) })
}

type adminList struct{}

func (adminList) Run(ctx context.Context, cmd *adminCmd) error {
	tables, err := cmd.client().List(ctx)
	if err != nil {
		return err
	}
	return cmd.print(tables, func() error { return admin.PrintTables(os.Stdout, tables) })
}

type adminTree struct{}

func (adminTree) Run(ctx context.Context, cmd *adminCmd) error {
	actors, err := cmd.client().Tree(ctx)
	if err != nil {
		return err
	}
	return cmd.print(actors, func() error { return admin.PrintTree(os.Stdout, actors) })
}

// lobbyCode is a code as an operator types it: in any case, with spaces or dashes.
type lobbyCode string

func (c *lobbyCode) UnmarshalText(typed []byte) error {
	code, err := clean.Code(string(typed))
	*c = lobbyCode(code)
	return err
}

type adminClose struct {
	Code lobbyCode `arg:"" help:"The lobby's code."`
}

func (c *adminClose) Run(ctx context.Context, cmd *adminCmd) error {
	if err := cmd.client().Close(ctx, string(c.Code)); err != nil {
		return err
	}
	return cmd.say(map[string]any{"closed": c.Code}, "Closed %s.", c.Code)
}

type adminExport struct {
	Code lobbyCode `arg:"" help:"The lobby's code."`
}

func (c *adminExport) Run(ctx context.Context, cmd *adminCmd) error {
	return cmd.client().Export(ctx, string(c.Code), os.Stdout)
}

type adminDrain struct {
	Wait bool `help:"Return only when no game is running. Parked games do not count."`
}

func (c *adminDrain) Run(ctx context.Context, cmd *adminCmd) error {
	client := cmd.client()
	status, err := client.Drain(ctx, true)
	for shown := int64(0); err == nil && c.Wait && status.ActiveGames > 0; {
		if shown != status.ActiveGames {
			shown = status.ActiveGames
			fmt.Fprintf(os.Stderr, "Waiting. Games running: %d.\n", shown)
		}
		select {
		case <-ctx.Done():
			return errors.New(`interrupted; the server drains until "wizard admin undrain"`)
		case <-time.After(time.Second / 2):
		}
		if status, err = client.Status(ctx); err == nil && !status.Draining {
			return errors.New("the server is no longer draining")
		}
	}
	if err != nil {
		return err
	}
	return cmd.sayAdmission(status)
}

type adminUndrain struct{}

func (adminUndrain) Run(ctx context.Context, cmd *adminCmd) error {
	status, err := cmd.client().Drain(ctx, false)
	if err != nil {
		return err
	}
	return cmd.sayAdmission(status)
}

func (c *adminCmd) sayAdmission(status admin.Status) error {
	return c.say(status, "New games are %s. Games running: %d.", status.NewGames(), status.ActiveGames)
}

type adminBackup struct {
	File string `arg:"" help:"A new file. - is standard output."`
}

func (c *adminBackup) Run(ctx context.Context, cmd *adminCmd) error {
	if c.File != "-" {
		size, err := cmd.client().BackupFile(ctx, c.File)
		if err != nil {
			return err
		}
		return cmd.say(map[string]any{"file": c.File, "bytes": size}, "Wrote %d bytes to %s.", size, c.File)
	}
	switch {
	case cmd.JSON:
		return usageError{errors.New("--json and a backup cannot both go to standard output")}
	case isatty.IsTerminal(os.Stdout.Fd()):
		// Docker's terminal would also turn each LF of the database into CRLF.
		return usageError{errors.New(`standard output is a terminal: add "> FILE", and give "docker compose exec" its -T`)}
	}
	_, err := cmd.client().Backup(ctx, os.Stdout)
	return err
}

type adminRestore struct {
	File        string `arg:"" help:"From \"wizard admin backup\". - is standard input."`
	DatabaseURL string `setting:"DATABASE_URL" secret:"" hidden:""`
}

func (c *adminRestore) Run(ctx context.Context, cmd *adminCmd) (err error) {
	if c.DatabaseURL != "" {
		return usageError{errors.New("DATABASE_URL is set, and this restores SQLite only: use pg_restore")}
	}
	backup := os.Stdin
	if c.File != "-" {
		if backup, err = os.Open(c.File); err != nil {
			return err
		}
		defer backup.Close()
	} else if isatty.IsTerminal(backup.Fd()) {
		return usageError{errors.New(`standard input is a terminal: add "< FILE", and give "docker compose run" its -T`)}
	}
	replaced, err := store.Restore(ctx, cmd.DataDir, backup)
	if err != nil {
		return err
	}
	note := ""
	if replaced != "" {
		note = " The database that was there is now in " + replaced + "."
	}
	return cmd.say(map[string]any{"replaced": replaced}, "Restored into %s.%s", cmd.DataDir, note)
}
