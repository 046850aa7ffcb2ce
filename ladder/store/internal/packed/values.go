package packed

import (
	"strings"

	"github.com/klauspost/compress/s2"
)

const (
	// Smaller values have too little to gain. Larger ones are few, and
	// would be expanded on every read.
	smallestCompressed, largestCompressed = 96, 16 << 10
	maxDictionaries                       = 32

	plain, compressed = 'p', 'c'
)

// A compressor uses the likeness of values whose keys share a first segment:
// the first of each kind is the dictionary for the rest.
type compressor struct {
	dictionaries map[string]*s2.Dict
	buffer       []byte
}

func kindOf(key string) string { return key[:strings.IndexByte(key, '/')+1] }

func (c *compressor) append(dst []byte, key, value string) []byte {
	if len(value) >= smallestCompressed && len(value) <= largestCompressed {
		if d := c.dictionary(kindOf(key), value); d != nil {
			c.buffer = d.Encode(c.buffer, []byte(value)) //nolint:staticcheck // no value outlives the process, so a superseded format does no harm
			return append(append(dst, compressed), c.buffer...)
		}
	}
	return append(append(dst, plain), value...)
}

func (c *compressor) dictionary(kind, sample string) *s2.Dict {
	if c.dictionaries == nil {
		c.dictionaries = map[string]*s2.Dict{}
	}
	if c.dictionaries[kind] == nil && len(c.dictionaries) < maxDictionaries {
		c.dictionaries[kind] = s2.MakeDict([]byte(sample), nil)
	}
	return c.dictionaries[kind]
}

func (c *compressor) expand(key, stored string) string {
	if stored[0] == plain {
		return stored[1:]
	}
	value, err := c.dictionaries[kindOf(key)].Decode(nil, []byte(stored[1:]))
	if err != nil {
		panic("store: a value in memory cannot be expanded: " + err.Error())
	}
	return string(value)
}
