package store

import (
	"math"

	"github.com/fxamacker/cbor/v2"
)

// Paths and docs need not be valid UTF-8, and must come back unchanged.
var decoding, _ = cbor.DecOptions{
	UTF8: cbor.UTF8DecodeInvalid, MaxArrayElements: math.MaxInt32, MaxMapPairs: math.MaxInt32,
}.DecMode()

// Encode returns the stored form of a value.
func Encode[T any](value T) []byte {
	encoded, err := cbor.Marshal(value)
	if err != nil {
		panic(err) // only a type that cannot be stored at all
	}
	return encoded
}

// Decode reads what Encode wrote.
func Decode[T any](encoded []byte) (value T, ok bool) {
	err := decoding.Unmarshal(encoded, &value)
	return value, err == nil
}

// Load returns the value of a key.
func Load[T any](s *Store, key string) (value T, ok bool) {
	if encoded, found := s.Get(key); found {
		return Decode[T](encoded)
	}
	return value, false
}

// Remember returns the value of a key, computing it if need be. A failure is never kept.
func Remember[T any](s *Store, key string, compute func() (T, error)) (T, error) {
	if value, ok := Load[T](s, key); ok {
		return value, nil
	}
	value, err := compute()
	if err == nil {
		s.Put(key, Encode(value))
	}
	return value, err
}
