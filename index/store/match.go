package store

import (
	"cmp"
	"context"
	"database/sql"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/archls/archls/index/parallel"
)

// Text is something to search. Key must change whenever its words do.
type Text struct {
	Key string
	// Words is called only if the index lacks the key. ASCII punctuation splits a word.
	Words func() []string
}

// Query matches a text that has, for one of its alternatives, a word beginning with each string.
type Query [][]string

func (q Query) expression() string {
	alternatives := make([]string, len(q))
	for i, prefixes := range q {
		quoted := make([]string, len(prefixes))
		for j, prefix := range prefixes {
			quoted[j] = `"` + strings.ReplaceAll(prefix, `"`, `""`) + `"*`
		}
		alternatives[i] = "(" + strings.Join(quoted, " AND ") + ")"
	}
	return strings.Join(alternatives, " OR ")
}

// Match makes the full-text index hold just these texts, and returns for each query the
// places in texts of those that match. The index has a file of its own, so that filling it
// locks nobody out of the cache. If that file is of no use, the index is made in memory.
func (s *Store) Match(ctx context.Context, texts []Text, queries []Query) ([][]int, error) {
	if s.path != "" {
		file := strings.TrimSuffix(s.path, ".db") + "-search.db"
		_ = os.Chtimes(file, time.Now(), time.Now()) // in use, so not to be pruned; it may not exist yet
		matches, err := match(ctx, address(file), texts, queries)
		if isDamage(err) {
			remove(file)
			matches, err = match(ctx, address(file), texts, queries)
		}
		if err == nil || ctx.Err() != nil {
			return matches, err
		}
		log.Infof("search index %s: %v", file, err)
	}
	return match(ctx, ":memory:", texts, queries)
}

func match(ctx context.Context, address string, texts []Text, queries []Query) ([][]int, error) {
	db, err := sql.Open("sqlite", address)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return nil, err
	}
	defer func() { _ = tx.Rollback() }() // does nothing after a commit
	places := make(map[int64]int, len(texts))
	for i, text := range texts {
		places[int64(xxh3.HashString(text.Key)>>1)] = i
	}
	if err := update(ctx, tx, texts, places); err != nil {
		return nil, err
	}
	matches := make([][]int, len(queries))
	for i, query := range queries {
		ids, err := rowIDs(tx.Query("SELECT rowid FROM texts WHERE texts MATCH ?", query.expression()))
		if err != nil {
			return nil, err
		}
		for _, id := range ids {
			matches[i] = append(matches[i], places[id])
		}
	}
	return matches, tx.Commit()
}

// update removes the rows that places lacks, and adds those that the index lacks.
func update(ctx context.Context, tx *sql.Tx, texts []Text, places map[int64]int) error {
	if _, err := tx.Exec("CREATE VIRTUAL TABLE IF NOT EXISTS texts USING fts5(words, content='', contentless_delete=1, detail=none, tokenize=ascii)"); err != nil {
		return err
	}
	held, err := rowIDs(tx.Query("SELECT rowid FROM texts"))
	if err != nil {
		return err
	}
	lacking := maps.Clone(places)
	for _, id := range held {
		if _, wanted := places[id]; wanted {
			delete(lacking, id)
		} else if _, err := tx.Exec("DELETE FROM texts WHERE rowid = ?", id); err != nil {
			return err
		}
	}
	// FTS5 writes a segment whenever a row id is lower than the last.
	for ids := range slices.Chunk(slices.Sorted(maps.Keys(lacking)), batchSize) {
		words := make([]string, len(ids))
		parallel.Each(ctx, len(ids), func(i int) {
			all := texts[places[ids[i]]].Words()
			slices.Sort(all)
			words[i] = strings.Join(slices.Compact(all), " ")
		})
		for i, id := range ids {
			if _, err := tx.ExecContext(ctx, "INSERT INTO texts (rowid, words) VALUES (?, ?)", id, words[i]); err != nil {
				return err
			}
		}
	}
	return nil
}

func rowIDs(rows *sql.Rows, err error) ([]int64, error) {
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var ids []int64
	for err == nil && rows.Next() {
		ids = append(ids, 0)
		err = rows.Scan(&ids[len(ids)-1])
	}
	return ids, cmp.Or(err, rows.Err())
}
