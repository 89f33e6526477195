package mcp

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"reflect"
	"slices"
	"sort"
	"strconv"
	"strings"
)

const (
	// largestAnswer is in bytes of JSON; the lengths of strings are in characters.
	largestAnswer = 25_000
	longestString = 500
	longestPart   = 4000
	// fewestNested is how far the lists within a list's items shrink before that list does.
	fewestNested = 3

	howToGetMore = "To read on, repeat the call with `part` and `offset` as given here, and `limit` 0 for as much as fits."
)

// window holds the arguments that every tool has.
type window struct {
	Limit  *uint  `json:"limit,omitempty" jsonschema:"Most items in each list; 0 for as many as fit in 25 KB."`
	Part   string `json:"part,omitempty" jsonschema:"Return only this part of the answer: a JSON pointer, as the cut field gives them."`
	Offset uint   `json:"offset,omitempty" jsonschema:"With part: how many of its items to skip."`
}

func (w window) bounds() window { return w }

// cuts is added to an answer that is not whole.
type cuts struct {
	Parts []cut  `json:"parts,omitempty"`
	More  string `json:"more"`
}

// cut is a list, a map or a string that goes on at Offset, and has Total items or characters.
type cut struct {
	Part   string `json:"part"`
	Offset int    `json:"offset"`
	Total  int    `json:"total"`
}

// fit gives the JSON of as much of an answer as the window and largestAnswer allow. The answer is not changed.
func fit[Answer any](answer Answer, w window, limit uint, note string) (json.RawMessage, error) {
	if w.Offset > 0 && w.Part == "" {
		return nil, errors.New("`offset` needs `part`, to say which list it is in")
	}
	value, err := find(reflect.ValueOf(answer), w.Part)
	if err != nil {
		return nil, err
	}
	if w.Limit != nil {
		limit = cmp.Or(*w.Limit, largestAnswer)
	}
	most := int(min(limit, largestAnswer))
	render := func(outer, nested int) json.RawMessage {
		c := &cutter{window: w, limits: [2]int{outer, nested}}
		out := encode(c.copy(value, w.Part, 0).Interface())
		if w.Part != "" {
			out = fmt.Appendf(nil, `{"part":%s,"offset":%d,"value":%s}`, encode(w.Part), w.Offset, out)
		}
		if len(c.cuts) > 0 {
			return fmt.Appendf(out[:len(out)-1], `,"cut":%s}`, encode(cuts{c.cuts, strings.TrimSpace(note + " " + howToGetMore)}))
		} else if note != "" {
			return fmt.Appendf(out[:len(out)-1], `,"cut":%s}`, encode(cuts{More: note}))
		}
		return out
	}
	// Each step gives up more than the last: n is the number that it lowers until the answer fits.
	few := min(most, fewestNested)
	for _, step := range []struct {
		least, most int
		render      func(n int) json.RawMessage
	}{
		{most, most, func(n int) json.RawMessage { return render(n, n) }},
		{few, most, func(n int) json.RawMessage { return render(most, n) }},
		{1, most, func(n int) json.RawMessage { return render(n, few) }},
		{0, most, func(n int) json.RawMessage { return render(n, 0) }},
	} {
		if best := step.render(step.least); len(best) <= largestAnswer {
			sort.Search(step.most-step.least, func(i int) bool {
				out := step.render(step.least + 1 + i)
				if len(out) <= largestAnswer {
					best = out
				}
				return len(out) > largestAnswer
			})
			return best, nil
		}
	}
	return nil, errors.New("the answer is too large even without its lists; ask for a `part` of it")
}

func encode[T any](value T) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err) // answers are plain data
	}
	return bytes.TrimSpace(out.Bytes())
}

var escapePointer = strings.NewReplacer("~", "~0", "/", "~1")

// members yields what a value holds, in the order of its JSON, each with its step in a JSON pointer.
func members(v reflect.Value) iter.Seq2[string, reflect.Value] {
	return func(yield func(string, reflect.Value) bool) {
		switch v = reflect.Indirect(v); v.Kind() {
		case reflect.Struct:
			for _, field := range reflect.VisibleFields(v.Type()) {
				name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
				if name != "" && name != "-" && !yield("/"+name, v.FieldByIndex(field.Index)) {
					return
				}
			}
		case reflect.Slice:
			for i := range v.Len() {
				if !yield("/"+strconv.Itoa(i), v.Index(i)) {
					return
				}
			}
		case reflect.Map:
			for _, key := range sortedKeys(v) {
				if !yield("/"+escapePointer.Replace(key.String()), v.MapIndex(key)) {
					return
				}
			}
		}
	}
}

func sortedKeys(v reflect.Value) []reflect.Value {
	return slices.SortedFunc(v.Seq(), func(a, b reflect.Value) int { return cmp.Compare(a.String(), b.String()) })
}

// find follows a JSON pointer.
func find(v reflect.Value, pointer string) (reflect.Value, error) {
	if pointer == "" {
		return v, nil
	}
	var steps []string
	for step, member := range members(v) {
		if strings.HasPrefix(pointer+"/", step+"/") {
			return find(member, pointer[len(step):])
		}
		steps = append(steps, step)
	}
	if len(steps) == 0 {
		return v, fmt.Errorf("the answer has no part %q; what should hold it is empty", pointer)
	} else if reflect.Indirect(v).Kind() == reflect.Struct {
		return v, fmt.Errorf("the answer has no part %q; in its place are %s", pointer, strings.Join(steps, ", "))
	}
	return v, fmt.Errorf("the answer has no item %q; what should hold it has %d", pointer, len(steps))
}

// cutter copies an answer, and notes what it leaves out.
type cutter struct {
	window
	// limits holds that of the outermost lists, and that of the lists within their items.
	limits [2]int
	cuts   []cut
}

// span returns the range to keep of something with total items.
func (c *cutter) span(pointer string, total, limit int) (start, end int) {
	if pointer == c.Part {
		start = int(min(c.Offset, uint(total)))
	}
	end = min(start+limit, total)
	if end < total {
		c.cuts = append(c.cuts, cut{pointer, end, total})
	}
	return start, end
}

// copy cuts a value. nested is 1 within a list, and else 0.
func (c *cutter) copy(v reflect.Value, pointer string, nested int) reflect.Value {
	out := reflect.New(v.Type()).Elem()
	out.Set(v)
	if v.IsZero() {
		return out
	}
	switch v.Kind() {
	case reflect.Pointer:
		out.Set(c.copy(v.Elem(), pointer, nested).Addr())
	case reflect.Struct:
		for step, field := range members(out) {
			field.Set(c.copy(field, pointer+step, nested))
		}
	case reflect.String:
		all, limit := []rune(v.String()), longestString
		if pointer == c.Part {
			limit = longestPart
		}
		start, end := c.span(pointer, len(all), limit)
		out.SetString(string(all[start:end]))
	case reflect.Slice:
		start, end := c.span(pointer, v.Len(), c.limits[nested])
		out.Set(reflect.MakeSlice(v.Type(), end-start, end-start))
		for i := start; i < end; i++ {
			out.Index(i - start).Set(c.copy(v.Index(i), pointer+"/"+strconv.Itoa(i), 1))
		}
	case reflect.Map:
		if v.Type().Elem().Kind() == reflect.Int { // counts stay whole
			break
		}
		start, end := c.span(pointer, v.Len(), c.limits[nested])
		out.Set(reflect.MakeMap(v.Type()))
		for _, key := range sortedKeys(v)[start:end] {
			out.SetMapIndex(key, c.copy(v.MapIndex(key), pointer+"/"+escapePointer.Replace(key.String()), 1))
		}
	}
	return out
}
