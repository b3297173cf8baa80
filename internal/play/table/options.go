package table

import (
	"cmp"
	"errors"
	"slices"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wizard/wizard/internal/play/convert"
	"github.com/wizard/wizard/internal/play/refuse"
	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/messages"
)

func (t *Table) setOptions(by Asker, set *messages.SetOptions) *messages.Error {
	next := t.draft()
	if changesRules(set) {
		if t.running() {
			return gameUnderWay()
		}
		gather(next)
	}
	if set.GetOpen() && !t.settings.OpenTables {
		return notAllowed("open_tables_off", "This server has no list of open tables.")
	}
	next.Options = cmp.Or(next.Options, &messages.Options{})
	mergeOptions(next.Options, set)
	switch options, err := convert.FromOptions(next.Options); {
	case err != nil:
		return badOptions(err)
	case !options.Classic() && t.settings.AllUpgraded != nil && !t.settings.AllUpgraded():
		return notAllowed("upgrade_under_way", "This server is being upgraded. The variants and special cards come once that is done.")
	}
	t.store(Change{Record: next, by: by})
	return nil
}

func badOptions(err error) *messages.Error {
	if refusal, ok := errors.AsType[*rules.Refusal](err); ok && refusal.Options != nil {
		why := refuse.With(refuse.BadMessage, string(refusal.Reason), refusal.Message)
		why.Options = refusal.Options
		return why
	}
	return refuse.With(refuse.BadMessage, "", err.Error())
}

// mergeOptions changes the options that are present in set.
func mergeOptions(into *messages.Options, set *messages.SetOptions) {
	options := into.ProtoReflect()
	set.ProtoReflect().Range(func(field protoreflect.FieldDescriptor, value protoreflect.Value) bool {
		if field.Message() == nil {
			options.Set(options.Descriptor().Fields().ByName(field.Name()), value)
		}
		return true
	})
	if set.SpecialCards != nil {
		into.SpecialCards = slices.Compact(slices.Sorted(slices.Values(set.SpecialCards.Cards)))
	}
}

// changesRules is false if only options are set that a game does not depend on. Those may change at any time.
func changesRules(set *messages.SetOptions) bool {
	harmless := &messages.SetOptions{Open: set.Open, Locked: set.Locked, Pace: set.Pace, Hints: set.Hints}
	return !proto.Equal(set, harmless) || proto.Size(set) == 0
}
