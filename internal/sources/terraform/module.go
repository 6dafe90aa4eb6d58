package terraform

import (
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"kafkamc/internal/sources/source"
	"kafkamc/internal/text/yamltree"
)

const (
	// maxInstances limits what count can make of one block.
	maxInstances     = 100_000
	maxTerraformLine = 128 << 10
	// maxValueBytes limits one variable or local. A map of 10,000 topics takes a tenth of it.
	maxValueBytes = 8 << 20
)

type terraformFile struct {
	text source.Passage
	body *hclsyntax.Body
}

func parse(text source.Passage) (terraformFile, error) {
	if err := checkNesting(text); err != nil {
		return terraformFile{}, err
	}
	file, diagnostics := hclsyntax.ParseConfig([]byte(text.Body+"\n"), text.File.Name, hcl.InitialPos)
	for _, d := range diagnostics {
		if d.Severity == hcl.DiagError && d.Subject != nil {
			// Only the summary: the detail may quote the file.
			return terraformFile{}, fmt.Errorf("%s: not valid Terraform: %s", text.Place(d.Subject.Start.Line), strings.ToLower(d.Summary))
		}
	}
	return terraformFile{text, file.Body.(*hclsyntax.Body)}, nil
}

// checkNesting keeps the parser, which recurses into brackets and along operators, within its stack.
func checkNesting(text source.Passage) error {
	depth, number := 0, 0
	for line := range strings.Lines(text.Body) {
		number++
		for _, c := range line {
			if strings.ContainsRune(")]}", c) {
				depth = max(depth-1, 0)
			} else if strings.ContainsRune("([{", c) {
				if depth++; depth > yamltree.MaxDepth {
					return fmt.Errorf("%s: nested deeper than the limit of %d levels", text.Place(number), yamltree.MaxDepth)
				}
			}
		}
		if len(line) > maxTerraformLine {
			return fmt.Errorf("%s: the line is longer than the limit of %d KiB", text.Place(number), maxTerraformLine>>10)
		}
	}
	return nil
}

// A module is the Terraform files given, which share their variables and locals.
type module struct {
	files map[string]source.Passage
	// definitions and values are by reference, such as "var.rf" and "local.topics".
	definitions map[string]hclsyntax.Expression
	values      map[string]cty.Value
	// used holds the lines of the definitions that were needed.
	used map[source.Place]bool
	// needed holds their references, and outranked the lines of definitions that lost to others.
	needed    map[string]bool
	outranked []source.Place
	// configured holds the names of the MSK configurations that some cluster has.
	configured map[string]bool
	blocks     map[string]*hclsyntax.Block
	tooLarge   error
}

// newModule takes a variable from a .tfvars file, then from TF_VAR_name, then from its default.
func newModule(files []terraformFile, env source.Env) *module {
	m := &module{
		files: map[string]source.Passage{}, definitions: map[string]hclsyntax.Expression{}, values: map[string]cty.Value{},
		used: map[source.Place]bool{}, needed: map[string]bool{}, configured: map[string]bool{}, blocks: map[string]*hclsyntax.Block{},
	}
	for _, file := range files {
		m.files[file.text.File.Name] = file.text
		for _, block := range file.body.Blocks {
			m.define(block, env)
		}
	}
	for _, file := range files {
		for name, attribute := range file.body.Attributes {
			if lost := m.definitions["var."+name]; lost != nil {
				m.outrank(lost.Range())
			}
			m.definitions["var."+name] = attribute.Expr
			delete(m.values, "var."+name)
		}
	}
	return m
}

func (m *module) define(block *hclsyntax.Block, env source.Env) {
	switch {
	case block.Type == "locals":
		for name, attribute := range block.Body.Attributes {
			m.definitions["local."+name] = attribute.Expr
		}
	case block.Type == "resource" && len(block.Labels) == 2:
		m.blocks[strings.Join(block.Labels, ".")], m.configured[mskConfigurationOf(block)] = block, true
		for name, attribute := range block.Body.Attributes {
			m.definitions[strings.Join(block.Labels, ".")+"."+name] = attribute.Expr
		}
	case block.Type == "variable" && len(block.Labels) == 1:
		if text, ok := env("TF_VAR_" + block.Labels[0]); ok {
			m.values["var."+block.Labels[0]] = cty.StringVal(text)
		} else if fallback, ok := block.Body.Attributes["default"]; ok {
			m.definitions["var."+block.Labels[0]] = fallback.Expr
		}
	}
}

// lookup evaluates a variable or a local once. It is unknown if nothing defines it.
func (m *module) lookup(reference string) cty.Value {
	m.needed[reference] = true
	if value, ok := m.values[reference]; ok {
		return value
	}
	m.values[reference] = cty.DynamicVal // what a cycle finds
	if expr, ok := m.definitions[reference]; ok {
		m.use(expr)
		if value := (scope{module: m}).value(expr); fits(value) {
			m.values[reference] = value
		} else if m.tooLarge == nil {
			m.tooLarge = fmt.Errorf("%s: %s is larger than the limit of %d MiB", m.place(expr.Range()), reference, maxValueBytes>>20)
		}
	}
	return m.values[reference]
}

// fits measures a value as it would be written out, since parts of it may be shared.
func fits(value cty.Value) bool {
	size := 0
	return cty.Walk(value, func(_ cty.Path, part cty.Value) (bool, error) {
		if size += 8; part.Type() == cty.String && part.IsKnown() && !part.IsNull() {
			size += len(part.AsString())
		}
		if size > maxValueBytes {
			return false, errors.ErrUnsupported
		}
		return true, nil
	}) == nil
}

func (m *module) outrank(r hcl.Range) {
	for place := m.place(r); place.Line <= r.End.Line; place.Line++ {
		m.outranked = append(m.outranked, place)
	}
}

func (m *module) use(expr hclsyntax.Expression) {
	for place := m.place(expr.Range()); place.Line <= expr.Range().End.Line; place.Line++ {
		m.used[place] = true
	}
}

func (m *module) place(r hcl.Range) source.Place { return m.files[r.Filename].Place(r.Start.Line) }

// slotInside is the first line between a pair of braces, if they have one to themselves.
func (m *module) slotInside(braces hcl.Range) source.Slot {
	if braces.End.Line-braces.Start.Line < 2 {
		return source.Slot{}
	}
	return source.Slot{Place: m.files[braces.Filename].Place(braces.Start.Line + 1)}
}

// instances applies for_each and count.
func (m *module) instances(block *hclsyntax.Block) ([]resource, error) {
	top, address := scope{module: m}, strings.Join(block.Labels, ".")
	instance := func(key string, root string, fields map[string]cty.Value) resource {
		return resource{scope{m, map[string]cty.Value{root: cty.ObjectVal(fields)}}, block, address + "[" + key + "]"}
	}
	var list []resource
	if each, ok := block.Body.Attributes["for_each"]; ok {
		all := top.value(each.Expr)
		if !all.IsKnown() || all.IsNull() || !all.CanIterateElements() {
			return nil, fmt.Errorf("%s: for_each: %w", m.place(each.SrcRange), unresolved(top.culprit(each.Expr)))
		}
		for key, value := range all.Elements() {
			name, _ := asText(key)
			list = append(list, instance(name, "each", map[string]cty.Value{"key": key, "value": value}))
		}
		return list, nil
	}
	if count, ok := block.Body.Attributes["count"]; ok {
		// An unknown count is taken as one instance, whose settings seldom depend on it.
		if n, known := whole(top.value(count.Expr)); known {
			if n > maxInstances {
				return nil, fmt.Errorf("%s: count is past the limit of %d", m.place(count.SrcRange), maxInstances)
			}
			for i := range n {
				list = append(list, instance(fmt.Sprint(i), "count", map[string]cty.Value{"index": cty.NumberIntVal(i)}))
			}
			return list, nil
		}
	}
	return []resource{{top, block, address}}, nil
}
