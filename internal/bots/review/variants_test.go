package review

import (
	"bytes"
	"iter"
	"slices"
	"testing"

	"github.com/wizard/wizard/internal/bots/agent"
	"github.com/wizard/wizard/internal/play/convert"
	"github.com/wizard/wizard/internal/play/record"
	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/internal/play/rules/rulestest"
)

func TestARecordAndItsJournalAskTheSameQuestions(t *testing.T) {
	check := func(t *testing.T, steps iter.Seq[*rulestest.Step]) {
		events := rulestest.Journal(steps)
		var text bytes.Buffer
		if err := record.Write(&text, events); err != nil {
			t.Fatal(err)
		}
		fromEvents, fromRecord := rulestest.Must(FromEvents(events, 1)), rulestest.Must(FromRecord(&text, 1))
		if len(fromEvents.Decisions) != len(fromRecord.Decisions) {
			t.Fatalf("%d and %d decisions", len(fromEvents.Decisions), len(fromRecord.Decisions))
		}
		for i, a := range fromEvents.Decisions {
			b := fromRecord.Decisions[i]
			// The server's questions travel as messages.
			sent := rulestest.Must(convert.FromBotView(convert.BotView(a.View)))
			if a.Made != b.Made || a.Position != b.Position || a.View.Seq != b.View.Seq || !slices.Equal(firstSample(&sent), firstSample(&b.View)) {
				t.Fatalf("from the journal %+v\nfrom the record %+v", a, b)
			}
		}
	}
	rulestest.EachGame(t, 1, check)
	rulestest.EachVariantGame(t, 16, check)
}

func firstSample(v *rules.View) []agent.Appraisal {
	appraiser := agent.NewAppraiser(v, v.Moves(), Seed)
	appraiser.Sample()
	return appraiser.Appraisals()
}

func TestEveryPhaseOfTheVariantsIsJudged(t *testing.T) {
	type kind struct {
		phase               rules.Phase
		forehead, swap, end bool
	}
	judged := map[kind]int{}
	rulestest.EachVariantGame(t, 40, func(t *testing.T, steps iter.Seq[*rulestest.Step]) {
		for step := range steps {
			v := step.Before.View(step.Before.Turn())
			k := kind{v.Phase, v.OnForehead(), v.Swap.Made() && v.Phase == rules.ChoosingTrump, v.Hand.Empty()}
			if step.Deal != nil || v.Hand.Len() > 6 || len(v.Moves()) < 2 || judged[k] >= 4 {
				continue
			}
			judged[k]++
			if moves := rulestest.Must(NewAnalysis(v, step.Move, Seed)).Finish(); !Fits(&v, moves) || moves[0].Cost != 0 {
				t.Errorf("%+v: %v", k, moves)
			}
		}
	})
	for _, k := range []kind{{phase: rules.Passing}, {phase: rules.ChangingBid}, {phase: rules.ChangingBid, end: true},
		{phase: rules.ChoosingTrump, swap: true}, {phase: rules.Bidding, forehead: true, end: true}} {
		if judged[k] == 0 {
			t.Errorf("no game had %+v", k)
		}
	}
}
