package expr

// A fastOperand reads a value without allocating. It reports false for anything
// unusual, such as an absent value or a wrong type, which the plain path explains.
type fastOperand[T any] func(*Input) (T, bool)

type fastTest = fastOperand[bool]

// maxFastWeight bounds the lets that the fast path uses, since it evaluates one
// each time that it is named.
const maxFastWeight = 256

func (e *Env) fastTest(*node) fastTest { return nil }

func (e *Env) fastValue(*node) fastOperand[any] { return nil }
