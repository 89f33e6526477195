package syntax

/*
#include <stdbool.h>
#include <stdint.h>

// These mirror api.h of the runtime that smacker/go-tree-sitter links in.
typedef struct { uint32_t context[4]; const void *id; const void *tree; } TSNode;
typedef struct { const void *tree; const void *id; uint32_t context[3]; } TSTreeCursor;
TSTreeCursor ts_tree_cursor_new(TSNode);
void ts_tree_cursor_delete(TSTreeCursor *);
TSNode ts_tree_cursor_current_node(const TSTreeCursor *);
uint16_t ts_tree_cursor_current_field_id(const TSTreeCursor *);
bool ts_tree_cursor_goto_first_child(TSTreeCursor *);
bool ts_tree_cursor_goto_next_sibling(TSTreeCursor *);
bool ts_tree_cursor_goto_parent(TSTreeCursor *);
uint32_t ts_node_descendant_count(TSNode);
uint32_t ts_node_start_byte(TSNode);
uint32_t ts_node_end_byte(TSNode);
uint16_t ts_node_symbol(TSNode);

typedef struct { int32_t start, end, after, parent; uint16_t kind, field; } flat_node;

// flatten writes the tree in document order and returns the number of nodes,
// or -1 if it nests deeper than max_depth.
static int32_t flatten(TSNode root, flat_node *out, int32_t room, int32_t max_depth) {
	TSTreeCursor cursor = ts_tree_cursor_new(root);
	int32_t n = 0, parent = -1, depth = 0;
	while (n < room && depth <= max_depth) {
		TSNode node = ts_tree_cursor_current_node(&cursor);
		out[n] = (flat_node){ts_node_start_byte(node), ts_node_end_byte(node), n + 1, parent,
			ts_node_symbol(node), ts_tree_cursor_current_field_id(&cursor)};
		n++;
		if (ts_tree_cursor_goto_first_child(&cursor)) {
			parent = n - 1;
			depth++;
			continue;
		}
		while (parent >= 0 && !ts_tree_cursor_goto_next_sibling(&cursor)) {
			ts_tree_cursor_goto_parent(&cursor);
			out[parent].after = n;
			parent = out[parent].parent;
			depth--;
		}
		if (parent < 0) break;
	}
	for (; parent >= 0; parent = out[parent].parent) out[parent].after = n;
	ts_tree_cursor_delete(&cursor);
	return depth > max_depth ? -1 : n;
}
*/
import "C"

import (
	"unsafe"

	sitter "github.com/smacker/go-tree-sitter"
)

// flatNode has the layout of flat_node. after is the index that follows the node's subtree.
type flatNode struct {
	start, end, after, parent int32
	kind, field               uint16
}

// The structs as C sees them, for the tests, which cannot import "C".
type (
	cNode     = C.TSNode
	cCursor   = C.TSTreeCursor
	cFlatNode = C.flat_node
)

// flatten copies a tree in one C call. Walking it through the Go binding costs
// several calls and a map entry per node, which is more than the parse itself.
func flatten(root *sitter.Node) ([]flatNode, bool) {
	node := *(*cNode)(unsafe.Pointer(root)) // a sitter.Node begins with its TSNode
	nodes := make([]flatNode, C.ts_node_descendant_count(node))
	n := C.flatten(node, (*cFlatNode)(unsafe.Pointer(&nodes[0])), C.int32_t(len(nodes)), maxDepth)
	if n < 0 {
		return nil, false
	}
	return nodes[:n], true
}
