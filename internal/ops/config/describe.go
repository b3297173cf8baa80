package config

import (
	"fmt"
	"reflect"
)

// Changed returns, by name, the settings of target that differ from their
// defaults, for the log. A secret shows only that it is set.
func Changed(target any) map[string]string {
	changed := map[string]string{}
	for i, setting := range List(target) {
		if reflect.DeepEqual(setting.field.Interface(), defaultOf(target, i)) {
			continue
		}
		changed[setting.Name] = fmt.Sprint(setting.field.Interface())
		if setting.has("secret") {
			changed[setting.Name] = "(set)"
		}
	}
	return changed
}

// defaultOf returns the default of target's i-th setting, given the others.
func defaultOf(target any, i int) any {
	original := reflect.ValueOf(target).Elem()
	other := reflect.New(original.Type())
	other.Elem().Set(original)
	setting := List(other.Interface())[i]
	_ = setting.set("") // a test parses every default
	if d, ok := other.Interface().(deriver); ok {
		d.derive()
	}
	return setting.field.Interface()
}
