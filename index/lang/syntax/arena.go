package syntax

/*
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

void ts_set_allocator(void *(*)(size_t), void *(*)(size_t, size_t), void *(*)(void *, size_t), void (*)(void *));
typedef struct TSParser TSParser;
void ts_parser_set_cancellation_flag(TSParser *, const size_t *);

// Blocks come in steps of 16 bytes up to SMALL, and above that in powers of two.
// The eight bytes before a block hold its class, and a free block the next of its class.
enum { STEP = 16, SMALL = 512, CLASSES = SMALL / STEP + 64, HEADER = 8, CHUNK = 96 << 10, BUDGET = 512 << 20 };

typedef struct {
	char *next, *end;
	void *chunks, *free[CLASSES];
	size_t bytes, spent;
} arena;

static _Thread_local arena *current;

static void *checked(void *memory) {
	if (!memory) abort();
	return memory;
}

static inline size_t class_of(size_t size) {
	size += HEADER;
	return size <= SMALL ? (size + STEP - 1) / STEP : SMALL / STEP + 64 - __builtin_clzll(size - 1);
}

static inline size_t bytes_of(size_t class) {
	return class <= SMALL / STEP ? class * STEP : (size_t)1 << (class - SMALL / STEP);
}

static char *add_chunk(arena *a, size_t bytes) {
	void **chunk = checked(malloc(sizeof *chunk + bytes));
	a->spent = (a->bytes += bytes) > BUDGET;
	*chunk = a->chunks;
	a->chunks = chunk;
	return (char *)(chunk + 1);
}

static void *arena_malloc(size_t size) {
	arena *a = current;
	if (!a) return checked(malloc(size ? size : 1));
	size_t class = class_of(size), bytes = bytes_of(class);
	char *block = a->free[class];
	if (block) {
		a->free[class] = *(void **)block;
		return block;
	}
	if (bytes > CHUNK / 4) {
		block = add_chunk(a, bytes);
	} else {
		if (bytes > (size_t)(a->end - a->next)) {
			a->next = add_chunk(a, CHUNK);
			a->end = a->next + CHUNK;
		}
		block = a->next;
		a->next += bytes;
	}
	*(uint64_t *)block = class;
	return block + HEADER;
}

static void arena_free(void *block) {
	arena *a = current;
	if (!a) {
		free(block);
	} else if (block) {
		uint64_t class = ((uint64_t *)block)[-1];
		*(void **)block = a->free[class];
		a->free[class] = block;
	}
}

static void *arena_calloc(size_t count, size_t size) { return memset(arena_malloc(count * size), 0, count * size); }

static void *arena_realloc(void *block, size_t size) {
	if (!current) return checked(realloc(block, size ? size : 1));
	if (!block) return arena_malloc(size);
	size_t room = bytes_of(((uint64_t *)block)[-1]) - HEADER;
	if (size <= room) return block;
	void *larger = memcpy(arena_malloc(size), block, room);
	arena_free(block);
	return larger;
}

static void arena_install(void) { ts_set_allocator(arena_malloc, arena_calloc, arena_realloc, arena_free); }

static void arena_begin(void) { current = checked(calloc(1, sizeof(arena))); }

static void arena_guard(void *parser) { ts_parser_set_cancellation_flag(parser, &current->spent); }

static bool arena_spent(void) { return current->spent; }

static void arena_end(void) {
	for (void *chunk = current->chunks, *next; chunk; chunk = next) {
		next = *(void **)chunk;
		free(chunk);
	}
	free(current);
	current = NULL;
}
*/
import "C"

import (
	"reflect"
	"runtime"

	sitter "github.com/smacker/go-tree-sitter"
)

func init() { C.arena_install() }

// beginArena makes tree-sitter take its memory on this goroutine from an arena, until
// endArena frees it all at once. Allocating and freeing a tree node by node costs about
// a tenth of indexing. Nothing made in between may be used or closed afterwards.
func beginArena() {
	runtime.LockOSThread()
	C.arena_begin()
}

// stopAtBudget makes a parser give up once the arena is over its budget, and returns a test of that.
func stopAtBudget(parser *sitter.Parser) (spent func() bool) {
	C.arena_guard(reflect.ValueOf(parser).Elem().FieldByName("c").UnsafePointer())
	return func() bool { return bool(C.arena_spent()) }
}

func endArena() {
	C.arena_end()
	runtime.UnlockOSThread()
}
