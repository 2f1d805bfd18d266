package inspect

import (
	"cmp"
	"slices"
	"strings"
)

var (
	makeVariable = lazily(`^((?:(?:export|override|private) +)*)([^\s:#=]+?)\s*([:+?!]*=)\s*(.*)`)
	makeComment  = lazily(`(^|[^\\])#.*`)
	// placeholder matches an innermost $(...), a short $x, or just's {{...}}.
	placeholder = lazily(`\$\(([^()$]*)\)|\$\{([^{}$]*)\}|\$([@<^$])`)
	justValue   = lazily(`\{\{ *(.*?) *\}\}`)
)

// makeGlobals are the variables and targets that bear on every recipe.
const makeGlobals = "SHELL .SHELLFLAGS MAKEFLAGS GNUMAKEFLAGS PATH .RECIPEPREFIX .IGNORE .ONESHELL .DEFAULT .EXPORT_ALL_VARIABLES"

func (b *recipeBook) readMakefile(file, text string, depth int) {
	var conditions []string
	var rule, macro *definition
	define := func(head string, global bool, names ...string) *definition {
		d := &definition{file: file, names: names, head: strings.Join(conditions, " ") + " " + head, global: global}
		b.definitions = append(b.definitions, d)
		return d
	}
	for line := range strings.SplitSeq(text, "\n") {
		code := strings.TrimSpace(makeComment().ReplaceAllString(line, "$1"))
		first, rest, _ := strings.Cut(strings.ReplaceAll(code, "\t", " "), " ")
		variable := makeVariable().FindStringSubmatch(code)
		switch {
		case code == "":
		case macro != nil && first == "endef":
			macro = nil
		case macro != nil:
			macro.head += "\n" + code
			b.values[macro.names[0][1:]] += strings.TrimLeft(code, "@-+") + "\n"
		case rule != nil && strings.HasPrefix(line, cmp.Or(b.values[".RECIPEPREFIX"], "\t")):
			rule.head += " " + strings.Join(conditions, " ")
			rule.lines = append(rule.lines, strings.TrimSpace(line[1:]))
		case among(first, "ifeq ifneq ifdef ifndef"):
			conditions = append(conditions, code)
		case first == "else" && len(conditions) > 0:
			conditions[len(conditions)-1] += " " + code
		case first == "endif" && len(conditions) > 0:
			conditions = conditions[:len(conditions)-1]
		case first == "define":
			name := strings.Trim(rest, " :=")
			rule, macro = nil, define(code, among(name, makeGlobals), "$"+name)
		case among(first, "include -include sinclude"):
			for word := range strings.FieldsSeq(b.expand(rest, nil)) {
				for _, included := range b.tree.glob(b.file(word)) {
					b.include(included, depth+1)
				}
			}
		case variable != nil:
			name, operator, value := variable[2], variable[3], variable[4]
			define(variable[1]+name+" "+operator+" "+value, strings.Contains(variable[1], "export") || among(name, makeGlobals), "$"+name)
			b.assign(name, operator, value)
			rule = nil
		case among(first, "export unexport") || strings.HasPrefix(code, "$(eval"):
			define(code, true, "$").needs = strings.Fields(strings.ReplaceAll(" "+rest, " ", " $"))
		default:
			head, recipe, inline := strings.Cut(code, ";")
			targets, needs, isRule := strings.Cut(b.expand(head, nil), ":")
			names := strings.Fields(targets)
			if rule = nil; !isRule || len(names) == 0 {
				continue
			}
			if names[0] == ".PHONY" {
				for name := range strings.FieldsSeq(needs) {
					b.phony.add(name)
				}
				continue
			}
			rule = define(head, among(names[0], makeGlobals), names...)
			rule.needs = strings.Fields(strings.NewReplacer(":", " ", "|", " ").Replace(needs))
			if inline {
				rule.lines = []string{strings.TrimSpace(recipe)}
			}
			if b.defaultGoal == "" && names[0][0] != '.' && !strings.Contains(names[0], "%") && !strings.Contains(needs, "=") {
				b.defaultGoal = names[0]
			}
		}
	}
}

func (b *recipeBook) assign(name, operator, value string) {
	switch {
	case name == ".DEFAULT_GOAL":
		b.defaultGoal = b.expand(value, nil)
	case operator == "+=":
		b.values[name] += " " + value
	case strings.HasPrefix(operator, ":"):
		b.values[name] = b.expand(value, nil)
	case operator != "?=" || b.values[name] == "":
		b.values[name] = value
	}
}

// expand puts in the values of variables, for a line of a rule or of none.
func (b *recipeBook) expand(text string, rule *definition) string {
	const dollar = "\x03" // what $$ leaves for the shell
	here := top + "/" + b.dir
	builtIn := map[string]string{"MAKE": "make", "SHELL": "sh", "CURDIR": here, "PWD": here, "justfile_directory()": here, "$": dollar}
	if rule != nil && len(rule.needs) > 0 {
		builtIn["<"], builtIn["^"] = rule.needs[0], strings.Join(rule.needs, " ")
	}
	reference := placeholder
	if b.just {
		reference = justValue
	}
	for range maxDepth {
		size := len(text)
		text = reference().ReplaceAllStringFunc(text, func(match string) string {
			name := strings.Join(reference().FindStringSubmatch(match)[1:], "")
			value, defined := b.values[name]
			if function, args, ok := strings.Cut(name, " "); ok && function == "wildcard" {
				value = args
			} else if ok && function == "call" {
				value = b.values[strings.Split(args, ",")[0]]
			} else if list, change, ok := strings.Cut(name, ":"); ok { // $(SOURCES:.c=.o)
				from, to, _ := strings.Cut(strings.ReplaceAll(change, "%", ""), "=")
				value = strings.ReplaceAll(b.values[list]+" ", from+" ", to+" ")
			} else if !defined && (strings.ContainsAny(name, " @(") || builtIn[name] == "" && b.just) {
				value = unknown
			}
			value = cmp.Or(b.vars[name], builtIn[name], value)
			if size += len(value); size > maxWordBytes {
				return unknown
			}
			return value
		})
	}
	return strings.ReplaceAll(text, dollar, "$")
}

var (
	justVariable = lazily(`^(export |alias |set )? *([\w-]+) *(?::= *(.*))?$`)
	justRecipe   = lazily(`^@?([\w-]+)(?:"[^"]*"|'[^']*'|[^:])*:(.*)`)
	justImport   = lazily(`^import\?? +["'](.*)["']`)
)

func (b *recipeBook) readJustfile(file, text string, depth int) {
	var last *definition
	var attributes string
	for line := range strings.SplitSeq(text, "\n") {
		code := strings.TrimSpace(line)
		d := &definition{file: file, head: attributes + code}
		if code == "" || code[0] == '#' && !strings.HasPrefix(code, "#!") {
			continue
		} else if line[0] == ' ' || line[0] == '\t' {
			if last != nil {
				last.lines = append(last.lines, code)
			}
			continue
		} else if code[0] == '[' {
			if !matches("\\[doc*", code) && !matches("\\[group*", code) {
				attributes += code
			}
			continue
		} else if m := justImport().FindStringSubmatch(code); m != nil {
			b.include(command{dir: file}.file("../"+m[1]), depth+1)
			continue
		} else if m := justVariable().FindStringSubmatch(code); m != nil && m[1] == "alias " {
			d.names, d.needs = m[2:3], m[3:]
		} else if m != nil {
			d.names, d.global = []string{"$" + m[2]}, m[1] != ""
			b.values[m[2]] = strings.Trim(m[3], `"'`)
		} else if m := justRecipe().FindStringSubmatch(code); m != nil {
			d.names, d.needs = m[1:2], justReference().FindAllString(strings.Split(m[2], "#")[0], -1)
			if b.defaultGoal == "" && slices.Contains(b.files, file) || strings.Contains(attributes, "[default]") {
				b.defaultGoal = m[1]
			}
		} else {
			continue
		}
		b.definitions, last, attributes = append(b.definitions, d), d, ""
	}
}
