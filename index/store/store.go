// Package store is the disposable cache: one SQLite file per workspace and build
// of archls. Nothing here fails. A cache that is damaged is rebuilt, one that is
// locked, full or read-only is done without, and only speed changes.
//
// Its users and it keep these invariants:
//   - A key names all that its value depends on, or the value says what it was made from.
//   - The file's name holds a hash of the binary, so no value outlives the code that wrote it.
//   - Each value has a checksum over its key too. One that fails it counts as absent.
//   - A write may be lost at any time, and nothing that rests on a failure is written.
package store

import (
	"database/sql"
	"encoding/binary"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tliron/commonlog"
	"github.com/zeebo/xxh3"
	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

const (
	schemaVersion = "1"
	// Large pages take fewer reads. Their size is fixed once the journal is chosen.
	schema = `PRAGMA page_size = 16384; PRAGMA journal_mode = WAL; CREATE TABLE IF NOT EXISTS ` + table + ` (key BLOB NOT NULL UNIQUE, value BLOB NOT NULL)`
	table  = "entries_v" + schemaVersion
	// flushBytes bounds what waits in memory, and so how long one transaction locks others out.
	flushBytes = 4 << 20
	// batchSize keeps a query well within the number of parameters that SQLite allows.
	batchSize = 400
)

var log = commonlog.GetLogger("archls.store")

// Store maps keys to values. It is safe for concurrent use.
type Store struct {
	path string

	mu      sync.Mutex
	db      *sql.DB // nil when doing without
	pending map[string][]byte
	size    int
	rebuilt bool
}

// Open opens the cache of the workspace at root. It does so in the background, and the first use waits.
func Open(root string) *Store {
	s := &Store{pending: map[string][]byte{}}
	var err error
	if s.path, err = locate(root); err != nil {
		log.Infof("no cache: %v", err)
		return s
	}
	s.mu.Lock()
	go func() {
		defer s.mu.Unlock()
		s.connect()
	}()
	return s
}

func address(file string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(file), "/"),
		RawQuery: "_pragma=busy_timeout(2000)&_pragma=synchronous(NORMAL)&_txlock=immediate"}).String()
}

func (s *Store) connect() {
	db, err := sql.Open("sqlite", address(s.path))
	if err != nil {
		return
	}
	s.db = db
	// Processes that create one database at once get SQLITE_BUSY whatever the timeout.
	if _, err = db.Exec(schema); code(err) == codes.SQLITE_BUSY {
		time.Sleep(50 * time.Millisecond)
		_, err = db.Exec(schema)
	}
	s.giveUp(db, err)
}

func code(err error) int {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		return failure.Code() & 0xff
	}
	return 0
}

// isDamage reports whether an error lies in the file, so that a new file would not have it.
func isDamage(err error) bool {
	return slices.Contains([]int{codes.SQLITE_CORRUPT, codes.SQLITE_NOTADB, codes.SQLITE_ERROR}, code(err))
}

// giveUp drops a connection that failed, and replaces a damaged file, once. It needs the lock.
func (s *Store) giveUp(db *sql.DB, err error) {
	if err == nil || s.db != db {
		return
	}
	log.Infof("cache %s: %v", s.path, err)
	s.db = nil
	_ = db.Close() // already failed
	if !s.rebuilt && isDamage(err) {
		s.rebuilt = true
		remove(s.path)
		s.connect()
	}
}

func remove(database string) {
	for _, suffix := range []string{"", "-wal", "-shm", "-journal"} {
		_ = os.Remove(database + suffix) // what stays behind is only wasted space
	}
}

// checksum guards an entry, since SQLite does not notice damage within a value.
func checksum(key string, value []byte) uint64 { return xxh3.HashSeed(value, xxh3.HashString(key)) }

// Get returns the value of a key.
func (s *Store) Get(key string) (value []byte, found bool) {
	s.GetAll([]string{key}, func(_ string, v []byte) { value, found = slices.Clone(v), true })
	return value, found
}

// GetAll calls found for each key that has a value. The value is valid during the call only.
func (s *Store) GetAll(keys []string, found func(key string, value []byte)) {
	check := func(key string, entry []byte) {
		if len(entry) >= 8 && binary.LittleEndian.Uint64(entry) == checksum(key, entry[8:]) {
			found(key, entry[8:])
		}
	}
	for batch := range slices.Chunk(keys, batchSize) {
		var stored []any // the driver's type for arguments
		waiting := map[string][]byte{}
		s.mu.Lock()
		db := s.db
		for _, key := range batch {
			if entry, ok := s.pending[key]; ok {
				waiting[key] = entry
			} else {
				stored = append(stored, []byte(key))
			}
		}
		s.mu.Unlock()
		for key, entry := range waiting {
			check(key, entry)
		}
		if db == nil || len(stored) == 0 {
			continue
		}
		err := query(db, stored, check)
		s.mu.Lock()
		s.giveUp(db, err)
		s.mu.Unlock()
	}
}

func query(db *sql.DB, keys []any, found func(string, []byte)) error {
	rows, err := db.Query("SELECT key, value FROM "+table+" WHERE key IN (?"+strings.Repeat(",?", len(keys)-1)+")", keys...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var key, entry sql.RawBytes
		if err := rows.Scan(&key, &entry); err != nil {
			return err
		}
		found(string(key), entry)
	}
	return rows.Err()
}

// Put sets a value. It reaches the disk with a later batch, or at Flush.
func (s *Store) Put(key string, value []byte) {
	entry := append(binary.LittleEndian.AppendUint64(make([]byte, 0, 8+len(value)), checksum(key, value)), value...)
	s.mu.Lock()
	s.pending[key] = entry
	s.size += len(entry)
	full := s.size > flushBytes
	s.mu.Unlock()
	if full {
		s.Flush()
	}
}

// Flush writes what was put.
func (s *Store) Flush() {
	s.mu.Lock()
	db, pending := s.db, s.pending
	if db != nil || s.size > flushBytes { // without a file, a little stays in memory
		s.pending, s.size = map[string][]byte{}, 0
	}
	s.mu.Unlock()
	if db == nil || len(pending) == 0 {
		return
	}
	if err := write(db, pending); code(err) != codes.SQLITE_BUSY {
		s.mu.Lock()
		s.giveUp(db, err)
		s.mu.Unlock()
	}
}

func write(db *sql.DB, entries map[string][]byte) error {
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // does nothing after a commit
	insert, err := tx.Prepare("INSERT OR REPLACE INTO " + table + " VALUES (?, ?)")
	if err != nil {
		return err
	}
	for key, entry := range entries {
		if _, err := insert.Exec([]byte(key), entry); err != nil {
			return err
		}
	}
	return tx.Commit()
}

// Close flushes and closes the cache.
func (s *Store) Close() {
	s.Flush()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.db != nil {
		_ = s.db.Close() // nothing is lost that cannot be computed again
		s.db = nil
	}
}
