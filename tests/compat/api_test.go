// Package compat checks that a program or a setup that was written for the release goes on working: its
// Go names, messages, commands, flags, settings, routes and metrics. tests/storage does so for stored games.
package compat

import (
	"go/types"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/exp/apidiff"
	"golang.org/x/tools/go/packages"

	"github.com/wizard/wizard/tests/internal/release"
	"github.com/wizard/wizard/tests/internal/rig"
)

func TestTheGoAPIKeepsAllThatWasReleased(t *testing.T) {
	for _, change := range breaks(load(t, release.Source(t)), load(t, rig.Root(t))) {
		t.Error(change)
	}
}

// module is the packages that can be imported, by key.
type module map[string]*types.Package

// key is a public package's path, and "internal/" and the name for an internal one. No program outside
// can import that, so it may move to another folder.
func key(p *types.Package) string {
	if slices.Contains(strings.Split(p.Path(), "/"), "internal") {
		return "internal/" + p.Name()
	}
	return p.Path()
}

func isInternal(key string) bool { return strings.HasPrefix(key, "internal/") }

// load returns a module's public packages, and the internal ones whose types they give out.
func load(t *testing.T, dir string) module {
	t.Helper()
	all, err := packages.Load(&packages.Config{Dir: dir, Mode: packages.NeedName | packages.NeedTypes}, "./...")
	if err != nil || len(all) == 0 || packages.PrintErrors(all) > 0 {
		t.Fatalf("cannot load the packages in %s: %v", dir, err)
	}
	m, exposed := module{}, exposure{}
	for _, p := range all {
		if p.Name != "main" && !isInternal(key(p.Types)) {
			m[p.PkgPath] = p.Types
			exposed.addPackage(p.Types)
		}
	}
	for name := range exposed {
		if slices.ContainsFunc(all, func(p *packages.Package) bool { return p.Types == name.Pkg() }) {
			m[key(name.Pkg())] = name.Pkg()
		}
	}
	return m
}

var (
	internalPath = regexp.MustCompile(`[\w./-]*/internal/(?:[\w-]+/)*`)
	typeChange   = regexp.MustCompile(`: changed from (.*) to (.*)$`)
	subject      = regexp.MustCompile(`\w+`)
)

// breaks is apidiff's list of incompatible changes, with two corrections for internal types. One that has
// only moved is no break. And a program can use the fields and methods of one that it is given, so these count.
func breaks(released, current module) (found []string) {
	exposed := exposure{}
	for key, p := range released {
		if !isInternal(key) {
			exposed.addPackage(p)
		}
	}
	for key, old := range released {
		if current[key] == nil {
			found = append(found, key+": removed")
			continue
		}
		for _, change := range apidiff.Changes(old, current[key]).Changes {
			message := internalPath.ReplaceAllString(change.Message, "internal/")
			fromTo := typeChange.FindStringSubmatch(message)
			onlyMoved := fromTo != nil && fromTo[1] == fromTo[2] && message != change.Message
			use := exposed[old.Scope().Lookup(subject.FindString(message))]
			hidden := isInternal(key) && (use == unreachable || use == usable && strings.HasSuffix(message, ": added"))
			if !change.Compatible && !onlyMoved && !hidden {
				found = append(found, key+": "+message)
			}
		}
	}
	slices.Sort(found)
	return found
}

// exposure is the internal types of which a program outside can get hold, or which it can implement.
type exposure map[types.Object]access

type access int

const (
	unreachable access = iota
	usable
	// implementable is an interface that the API accepts. Only there does a new method break a program.
	implementable
)

// accept adds a type of which a program can pass in or assign a value.
func (e exposure) accept(t types.Type) {
	e.add(t)
	if named, ok := types.Unalias(t).(*types.Named); ok && e[named.Obj()] == usable && types.IsInterface(named) {
		e[named.Obj()] = implementable
	}
}

func (e exposure) addPackage(p *types.Package) {
	for _, name := range p.Scope().Names() {
		if object := p.Scope().Lookup(name); object.Exported() {
			if _, isType := object.(*types.TypeName); isType {
				e.addMembers(object.Type())
			}
			e.add(object.Type())
		}
	}
}

func (e exposure) add(t types.Type) {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		if name := t.Obj(); name.Pkg() != nil && isInternal(key(name.Pkg())) && e[name] == unreachable {
			e[name] = usable
			e.addMembers(t)
		}
	case *types.Signature:
		for result := range t.Results().Variables() {
			e.add(result.Type())
		}
		for param := range t.Params().Variables() {
			if callback, ok := param.Type().Underlying().(*types.Signature); ok {
				for given := range callback.Params().Variables() {
					e.accept(given.Type())
				}
			} else if types.IsInterface(param.Type()) {
				e.accept(param.Type())
			}
		}
	case *types.Struct:
		for field := range t.Fields() {
			if field.Exported() {
				e.accept(field.Type())
			}
		}
	case interface{ Elem() types.Type }:
		e.add(t.Elem())
	}
}

func (e exposure) addMembers(t types.Type) {
	e.add(t.Underlying())
	if !types.IsInterface(t) {
		t = types.NewPointer(t)
	}
	for method := range types.NewMethodSet(t).Methods() {
		if method.Obj().Exported() {
			e.add(method.Type())
		}
	}
}

func TestWhatCountsAsABreakOfTheGoAPI(t *testing.T) {
	const source = `package api
		import "example.org/m/internal/FOLDER"
		type Env struct{ Config *conf.Serve }
		func Dial(*conf.Node, int) {}
		func Accept(conf.Socket) {}
		func NewHost() conf.Host { return nil }
		---
		package conf
		type Serve struct{ Port int }
		type Node struct{ Peers int }
		type Socket interface{ Close() }
		type Host interface{ Tell() }
		func Parse() {}`
	write := func(folder, source string) module {
		dir := t.TempDir()
		api, conf, _ := strings.Cut(strings.Replace(source, "FOLDER", folder, 1), "---")
		if err := os.CopyFS(dir, fstest.MapFS{"go.mod": {Data: []byte("module example.org/m\ngo 1.26\n")},
			"api/api.go": {Data: []byte(api)}, "internal/" + folder + "/conf.go": {Data: []byte(conf)}}); err != nil {
			t.Fatal(err)
		}
		return load(t, dir)
	}
	released := write("conf", source)
	for _, test := range []struct{ name, old, new, want string }{
		{"an internal package has only moved", "", "", ""},
		{"an internal function is gone", "func Parse() {}", "", ""},
		{"a field is gone that no program could reach", "Peers int", "", ""},
		{"an interface that is only given out has grown", "Tell()", "Tell(); Ask()", ""},
		{"a function is gone", "func Dial(*conf.Node, int) {}", "", "Dial: removed"},
		{"a parameter has changed beside a moved one", "Node, int", "Node, uint", "Dial: changed"},
		{"another internal type is taken", "*conf.Node", "*conf.Serve", "Dial: changed"},
		{"a field is gone that a program could reach", "Port int", "", "Serve.Port: removed"},
		{"an interface that a program could implement has grown", "Close()", "Close(); Flush()", "Socket.Flush: added"},
	} {
		found := strings.Join(breaks(released, write("ops/conf", strings.Replace(source, test.old, test.new, 1))), "\n")
		if !strings.Contains(found, test.want) || test.want == "" && found != "" {
			t.Errorf("%s: found %q, want %q", test.name, found, test.want)
		}
	}
}
