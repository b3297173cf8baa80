package rig

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/internal/play/convert"
	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/messages"
)

// player is one scripted human at a Table.
type player struct {
	table  *Table
	number int
	dialer Dialer

	// Written under the table's lock.
	token  string
	client *Client

	lobby    *messages.LobbyState
	seq      int32 // no state may be older
	finished bool
}

func (p *player) run() {
	for t := p.table; t.ctx.Err() == nil; p.sleep(20*time.Millisecond + rand.N(80*time.Millisecond)) {
		if c, err := p.dialer.Try(); err == nil {
			stop := context.AfterFunc(t.ctx, c.Drop)
			p.converse(c)
			stop()
			c.Drop()
		}
		if t.plan.Elsewhere != nil {
			p.dialer = t.plan.Elsewhere()
		}
	}
}

func (p *player) sleep(d time.Duration) {
	if d > 0 {
		select {
		case <-time.After(d):
		case <-p.table.ctx.Done():
		}
	}
}

func (p *player) converse(c *Client) {
	t := p.table
	t.mu.Lock()
	// All that anyone has seen must be there on return.
	p.client, p.lobby, p.seq = c, nil, t.seq
	t.mu.Unlock()
	c.Send(&messages.Hello{Token: &p.token})
	for pinged := false; ; {
		message, err := c.Next(5 * time.Second)
		if errors.Is(err, ErrSilent) && !pinged {
			// As the browser does, to tell a quiet table from a frozen server.
			pinged = true
			c.Send(&messages.Ping{})
			continue
		}
		if pinged = false; err != nil {
			return
		}
		if t.plan.OnMessage != nil {
			t.plan.OnMessage(p.number, message, c)
		}
		if err := p.react(message); err != nil {
			t.fail("player %d: %v", p.number, err)
			return
		}
	}
}

func (p *player) react(message proto.Message) error {
	t := p.table
	switch m := message.(type) {
	case *messages.Welcome:
		t.mu.Lock()
		p.token = m.Token
		t.mu.Unlock()
		if m.Code == nil && p.seq >= 0 && !p.finished {
			return errors.New("the seat is lost")
		}
		if m.Code == nil {
			p.setTable()
		}
	case *messages.LobbyState:
		t.mu.Lock()
		t.code, p.lobby = m.Code, m
		t.mu.Unlock()
		p.setTable()
	case *messages.GameState:
		return p.see(m)
	case *messages.Error:
		return p.refused(m)
	case *messages.Left:
		if !p.finished {
			return fmt.Errorf("sent away: %v", m)
		}
	}
	return nil
}

// setTable takes the next step towards the deal.
func (p *player) setTable() {
	t, name := p.table, fmt.Sprint("Player ", p.number)
	switch lobby, options := p.lobby, t.plan.Options; {
	case p.finished:
	case lobby == nil && p.number == 0:
		p.client.Send(&messages.CreateLobby{Name: name})
	case lobby == nil:
		for t.Code() == "" && t.ctx.Err() == nil {
			p.sleep(5 * time.Millisecond)
		}
		p.client.Send(&messages.JoinLobby{Code: t.Code(), Name: name})
	case lobby.Stage != messages.Stage_STAGE_GATHERING || lobby.GetYou() != lobby.Host || len(lobby.Seats) < len(t.players):
	case len(lobby.Seats) < len(t.players)+t.plan.Bots:
		add := &messages.AddBot{}
		if t.plan.Agent != "" {
			add.Agent = &t.plan.Agent
		}
		p.client.Send(add)
	case !proto.Equal(lobby.Options, &messages.Options{Rounds: options.GetRounds(), Quick: options.GetQuick(),
		UnevenBids: options.GetUnevenBids(), HiddenBids: options.GetHiddenBids(), TurnSeconds: options.GetTurnSeconds(),
		SecretBids: options.GetSecretBids(), Canadian: options.GetCanadian(), Forehead: options.GetForehead(),
		Tournament: options.GetTournament(), FirstGame: options.GetFirstGame(), SpecialCards: options.GetSpecialCards().GetCards()}):
		p.client.Send(options)
	default:
		p.client.Send(&messages.StartGame{})
	}
}

func (p *player) refused(e *messages.Error) error {
	switch e.Code {
	case messages.ErrorCode_ERROR_CODE_BUSY, messages.ErrorCode_ERROR_CODE_RATE_LIMITED:
		p.sleep(time.Duration(e.RetryAfterMs) * time.Millisecond)
		p.setTable()
	case messages.ErrorCode_ERROR_CODE_GAME_FAILED, messages.ErrorCode_ERROR_CODE_ILLEGAL_MOVE,
		messages.ErrorCode_ERROR_CODE_BAD_MESSAGE, messages.ErrorCode_ERROR_CODE_NOT_FOUND:
		return fmt.Errorf("refused: %v", e)
	}
	return nil
}

func (p *player) see(state *messages.GameState) error {
	t := p.table
	if state.Seq < p.seq {
		return fmt.Errorf("seq went back from %d to %d", p.seq, state.Seq)
	}
	p.seq = state.Seq
	if err := t.witness(state); err != nil {
		return err
	}
	if state.Phase == messages.Phase_PHASE_FINISHED && !p.finished {
		t.mu.Lock()
		defer t.mu.Unlock()
		p.finished, t.final = true, state
		t.ended++
	}
	if move := AnyMove(state); move != nil {
		p.sleep(t.plan.Think)
		p.client.Send(move)
	}
	return nil
}

// AllSpecialCards is the value of SetOptions.SpecialCards that adds the seven.
func AllSpecialCards() *messages.CardList {
	return &messages.CardList{Cards: convert.Options(rules.Options{Specials: rules.AllSpecials}).SpecialCards}
}

// AnyMove returns one of the legal moves at random, and nil if the state asks for none.
func AnyMove(state *messages.GameState) proto.Message {
	switch {
	case len(state.LegalSuits) > 0:
		return &messages.ChooseTrump{Seq: &state.Seq, Suit: pick(state.LegalSuits)}
	case len(state.LegalBids) > 0:
		return &messages.PlaceBid{Seq: &state.Seq, Bid: new(pick(state.LegalBids))}
	case len(state.LegalCards) > 0 && state.Phase == messages.Phase_PHASE_PASSING:
		return &messages.PassCard{Seq: &state.Seq, Card: pick(state.LegalCards)}
	case len(state.LegalCards) > 0:
		play := &messages.PlayCard{Seq: &state.Seq, Card: pick(state.LegalCards)}
		if card, _ := convert.FromCard(play.Card); card.Choices() != nil {
			play.As = messages.As(pick(card.Choices()))
		}
		return play
	}
	return nil
}

func pick[T any](choices []T) T { return choices[rand.IntN(len(choices))] }
