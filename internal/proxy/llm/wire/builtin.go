package wire

import "strings"

// builtin is a tool that the provider defines and the agent runs. A request gives it no schema.
type builtin struct{ description, arguments string }

var (
	shell    = builtin{"Runs shell commands.", "command commands working_directory"}
	editor   = builtin{"Views, creates and edits files.", "command path file_text old_str new_str insert_text"}
	memory   = builtin{"Views, creates, edits, renames and deletes files.", editor.arguments + " old_path new_path"}
	patcher  = builtin{"Creates, edits and deletes files.", "type path diff"}
	computer = builtin{"Controls a computer with its mouse and keyboard.", "action text"}
	browser  = builtin{"Controls a web browser.", "action url text"}
	waiter   = builtin{"Gets the status of running calls.", "timeout_seconds"}
)

// addBuiltin names the arguments whose roles matter, and admits others, since they vary with the tool's version.
func (r *Request) addBuiltin(name string, tool builtin) {
	var properties []string
	for argument := range strings.FieldsSeq(tool.arguments) {
		properties = append(properties, argument, "{}")
	}
	r.addTool(name, tool.description, object("type", `"object"`, "properties", object(properties...), "additionalProperties", "true"))
}

// HostedName is the name in Request.Hosted of a tool of this type.
func HostedName(kind string) string {
	return strings.TrimSuffix(strings.TrimSuffix(family(kind), "_preview"), "_toolset")
}

// family strips the date from a versioned type: "web_search_20250305" is a "web_search".
func family(kind string) string {
	if at := strings.Index(kind, "_20"); at > 0 && strings.Trim(kind[at:], "_0123456789") == "" {
		return kind[:at]
	}
	return kind
}
