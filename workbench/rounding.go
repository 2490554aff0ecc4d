package workbench

import (
	"reflect"

	"github.com/oddwalk/oddwalk/quantity"
)

// This file keeps the results of an instance that is Rounded from being called proved.

// dependsOnRounding reports whether a quantity that has just been computed rests on a rounded number.
func (a *Analysis) dependsOnRounding(d Definition) bool {
	other := a.known.other.Known()
	if d.Name == ComparisonCongestion && other != nil && other.Rounded {
		return true
	}
	return a.Rounded && !d.ofSupport
}

// AllowForRounding makes every quantity in a finished report at best numerical, if the report
// is Rounded. It finds them by their type, so that none can be forgotten.
func AllowForRounding(r Report) {
	if r.Head().Rounded {
		approximate(reflect.ValueOf(r).Elem())
	}
}

// approximate applies [quantity.Quantity.Approximate] throughout the exported parts of a variable.
// It copies whatever the variable refers to before changing it, as an analysis may remember that.
func approximate(v reflect.Value) {
	if !holdsQuantity(v.Type(), map[reflect.Type]bool{}) || v.IsZero() {
		return
	}
	switch v.Kind() {
	case reflect.Pointer:
		target := reflect.New(v.Type().Elem())
		target.Elem().Set(v.Elem())
		approximate(target.Elem())
		v.Set(target)
	case reflect.Slice:
		v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
		fallthrough
	case reflect.Array:
		for i := range v.Len() {
			approximate(v.Index(i))
		}
	case reflect.Map:
		copied := reflect.MakeMap(v.Type())
		for key, value := range v.Seq2() {
			element := reflect.New(value.Type()).Elem()
			element.Set(value)
			approximate(element)
			copied.SetMapIndex(key, element)
		}
		v.Set(copied)
	default:
		if q, ok := v.Addr().Interface().(*quantity.Quantity); ok {
			*q = q.Approximate()
			return
		}
		for field, value := range v.Fields() {
			if field.IsExported() && field.Name != "Epsilon" { // ε is given, and no result
				approximate(value)
			}
		}
	}
}

// holdsQuantity reports whether a quantity can be reached from a type through exported fields,
// without passing a type that has been seen.
func holdsQuantity(t reflect.Type, seen map[reflect.Type]bool) bool {
	if t == reflect.TypeFor[quantity.Quantity]() {
		return true
	}
	if seen[t] {
		return false
	}
	seen[t] = true
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		return holdsQuantity(t.Elem(), seen)
	case reflect.Struct:
		for field := range t.Fields() {
			if field.IsExported() && holdsQuantity(field.Type, seen) {
				return true
			}
		}
	default:
	}
	return false
}
