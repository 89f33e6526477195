package names

// A name is gone only if nothing spells it any more. That is asked of every name in every doc, so
// each file's words are kept as hashes. Case and separators do not count, and two words may share
// a hash: both can only keep a name alive.

import (
	"iter"
	"slices"
	"strings"
)

// Word is the hash of a word.
type Word uint32

// WordOf hashes a word, with FNV-1a.
func WordOf(word string) Word {
	const basis, prime = 2166136261, 16777619
	hash := Word(basis)
	for i := range len(word) {
		if c := word[i]; c != '_' && c != '-' {
			hash = (hash ^ Word(c|' ')) * prime
		}
	}
	return hash
}

// Stem is a word that every file which gives the name has among its Tokens.
func (n Name) Stem() Word {
	if n.Kind == Flag {
		return WordOf(flagName(n.Text))
	}
	return WordOf(n.Text[strings.LastIndexAny(n.Text, "/.:@")+1:])
}

// Word is the one that a file which spells the name has among its Words.
func (n Name) Word() Word {
	if n.Kind == Flag && !IsCompound(flagName(n.Text)) { // it differs from the English word by its dashes alone
		return ^n.Stem()
	}
	return n.Stem()
}

// IsCompound reports whether a word is made of several, as row_gap, row-gap and rowGap are.
func IsCompound(word string) bool {
	word = strings.TrimLeft(word, "_-")
	for i := 1; i < len(word); i++ {
		if word[i] == '_' || word[i] == '-' || (isUpper(word[i]) && !isUpper(word[i-1])) {
			return true
		}
	}
	return false
}

func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }

var tokenBytes = func() (table [256]bool) {
	for c := range table {
		table[c] = c == '_' || c == '-' || ('0' <= c && c <= '9') || ('a' <= c|' ' && c|' ' <= 'z')
	}
	return table
}()

// Tokens yields each run of letters, digits, underscores and dashes, with its offset.
func Tokens(content string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for start := 0; start < len(content); start++ {
			end := start
			for end < len(content) && tokenBytes[content[end]] {
				end++
			}
			if end > start && !yield(start, content[start:end]) {
				return
			}
			start = end
		}
	}
}

// Words lists, sorted, the compound words and the flags of a file, wherever they stand.
func Words(content string) []Word {
	var words []Word
	for _, token := range Tokens(content) {
		if strings.HasPrefix(token, "--") {
			words = append(words, Name{Flag, token}.Word())
		}
		if !IsCompound(token) {
			continue
		}
		words = append(words, WordOf(token))
		// A dash may be a minus, an arrow or the shell's "${A:-B}".
		if strings.Contains(token, "-") {
			for part := range strings.SplitSeq(token, "-") {
				if IsCompound(part) {
					words = append(words, WordOf(part))
				}
			}
		}
	}
	for _, flag := range match(flagPatterns, "", content) {
		words = append(words, flag.Word())
	}
	slices.Sort(words)
	return slices.Clone(slices.Compact(words))
}

// Has reports whether sorted words hold one.
func Has(words []Word, word Word) bool {
	_, found := slices.BinarySearch(words, word)
	return found
}
