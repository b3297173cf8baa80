package config

import (
	"cmp"
	"reflect"
	"strings"

	"github.com/alecthomas/kong"
)

// Flags joins settings to a kong command line. Kong only collects their text:
// parsing it here keeps one set of rules for flags and the environment, and
// keeps secrets out of kong's errors.
type Flags struct{ given map[string]string }

// Option makes a flag of every setting in kong's model.
func (f *Flags) Option() kong.Option {
	f.given = map[string]string{}
	return kong.PostBuild(func(k *kong.Kong) error {
		return kong.Visit(k.Model, func(node kong.Visitable, next kong.Next) error {
			if command, ok := node.(*kong.Node); ok {
				f.adopt(command)
			}
			return next(nil)
		})
	})
}

func (f *Flags) adopt(command *kong.Node) {
	for _, setting := range list(command.Target, "") {
		for _, flag := range command.Flags {
			if flag.Tag.Get("setting") != setting.Name {
				continue
			}
			flag.Name = setting.flagName()
			flag.HasDefault = false
			flag.PlaceHolder = cmp.Or(flag.PlaceHolder, strings.TrimSuffix(setting.form().placeholder, ",..."))
			flag.Help = setting.help() + " Default: " + setting.defaultText() + ". ($" + setting.Name + ")"
			flag.Mapper = kong.MapperFunc(func(ctx *kong.DecodeContext, _ reflect.Value) error {
				var text string
				err := ctx.Scan.PopValueInto("setting", &text)
				f.given[setting.Name] = text
				return err
			})
		}
	}
}

// Load fills the settings of the chosen command, and of the commands above it,
// from the flags that were given and else from getenv.
func (f *Flags) Load(ctx *kong.Context, getenv func(string) string) error {
	for command := ctx.Selected(); command != nil; command = command.Parent {
		err := load(command.Target.Addr().Interface(), func(name string) string {
			if text, ok := f.given[name]; ok {
				return text
			}
			return getenv(name)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (s Setting) flagName() string { return strings.ToLower(strings.ReplaceAll(s.Name, "_", "-")) }

func (s Setting) defaultText() string {
	return cmp.Or(s.tag.Get("default"), s.tag.Get("unset"), "none")
}

func (s Setting) help() string {
	if s.has("words") {
		return s.tag.Get("help") + " O" + s.form().allowed[1:] + "."
	}
	return s.tag.Get("help")
}
